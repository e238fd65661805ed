// Encodings as C code has them: one struct for each, which lives for ever.
#pragma once

#include "runtime/capi/abi.h"
#include "runtime/object/symbol.h"

namespace rvm::capi {

const CEncoding* c_encoding(EncodingId encoding);
inline EncodingId encoding_id(const CEncoding* encoding) {  // Null is binary.
  return encoding != nullptr ? EncodingId(encoding->index) : EncodingId::Binary;
}

}  // namespace rvm::capi
