// The table of frozen Strings that are shared by all who ask for their text. It does not keep them alive.
#pragma once

#include "runtime/object/string.h"

namespace rvm {

// The String is plain and frozen. It joins the table itself unless an equal one is there.
String& intern_frozen_string(String& string);

}  // namespace rvm
