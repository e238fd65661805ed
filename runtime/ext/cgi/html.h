// Escaping text for HTML.
#pragma once

#include "runtime/core/encoding/text.h"

namespace rvm {

String& escape_html(String& text);  // The String itself if it has nothing to escape.

}  // namespace rvm
