// Reads the templates of Array#pack and String#unpack.
#pragma once

#include <optional>
#include <string>

namespace rvm {

struct PackDirective {
  char type = 0;
  bool star = false;
  std::optional<long> count;
  // Of a number with a fixed width; `size` is otherwise 0.
  int size = 0;
  bool is_signed = false;
  bool is_float = false;
  bool big_endian = false;
};

class PackTemplate {
 public:
  // `operation` is for errors: "pack" or "unpack".
  PackTemplate(std::string_view text, const char* operation) : text_(text), operation_(operation) {}

  std::optional<PackDirective> next();
  [[noreturn]] void raise_unknown(char type) const;

 private:
  void read_modifiers(PackDirective& directive);

  std::string text_;
  const char* operation_;
  size_t position_ = 0;
};

constexpr std::string_view kBase64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace rvm
