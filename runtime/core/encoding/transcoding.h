// Converting text between encodings.
#pragma once

#include "runtime/object/string.h"

namespace rvm {

// Null unless every character can be converted.
String* try_transcode(String& string, EncodingId target);

}  // namespace rvm
