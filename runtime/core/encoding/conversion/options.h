// The options of String#encode and Encoding::Converter.
#pragma once

#include <vector>

#include "runtime/core/encoding/text.h"

namespace rvm::conversion {

enum Flag : uint32_t {
  kInvalidMask = 0xf,
  kInvalidReplace = 0x2,
  kUndefinedMask = 0xf0,
  kUndefinedReplace = 0x20,
  kUndefinedReference = 0x30,
  kUniversalNewline = 0x100,
  kCrlfNewline = 0x1000,
  kCrNewline = 0x2000,
  kLfNewline = 0x4000,
  kXmlText = 0x8000,
  kXmlAttributeContent = 0x10000,
  kPartialInput = 0x20000,
  kAfterOutput = 0x40000,
  kXmlAttributeQuote = 0x100000,
};

struct Options {
  static Options from(Keywords keywords);

  std::vector<std::string_view> decorators() const;
  bool has_conflict() const;

  uint32_t flags = 0;
  String* replacement = nullptr;
  Value fallback;
};

String& checked_replacement(Value given);

}  // namespace rvm::conversion
