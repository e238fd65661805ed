// How the dumps show a Float.
#pragma once

#include <fmt/format.h>

#include <string>

namespace rvm::stack {

// Never as an Integer would look. The versions of fmt disagree on what "{:#}" adds.
inline std::string real_text(double real) {
  const std::string text = fmt::format("{}", real);
  return text.find_first_not_of("-0123456789") == std::string::npos ? text + ".0" : text;
}

}  // namespace rvm::stack
