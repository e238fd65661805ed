// The mode, encodings and options that an IO is opened with.
#pragma once

#include <fcntl.h>

#include "runtime/core/io/io.h"

namespace rvm {

// Nil if it was not passed.
inline Value option(Keywords options, Symbol name) {
  const Value value = options.get(name);
  return value.is_unset() ? Value::nil() : value;
}

// Encodings as a program names them, before the defaults are applied.
struct NamedEncodings {
  static NamedEncodings parse(String& text);  // "BOM|external:internal"
  void settle(Coding& coding) const;

  std::optional<EncodingId> external;
  std::optional<EncodingId> internal;
  bool declines_internal = false;
  bool seeks_byte_order_mark = false;
};

std::optional<EncodingId> find_encoding_or_warn(Value name);

// Takes the options of Encoding::Converter from among these. `text` makes universal newlines the default.
void apply_conversion_options(Coding& coding, Keywords options, bool text);
void check_coding(const Coding& coding, bool readable);

class OpenMode {
 public:
  // `mode` and `permissions` may be nil. Raises if the settings cannot work together.
  OpenMode(Value mode, Value given_permissions, Keywords options, int default_flags = O_RDONLY);

  bool readable() const { return (flags & O_ACCMODE) != O_WRONLY; }
  bool writable() const { return (flags & O_ACCMODE) != O_RDONLY; }

  int flags;
  int permissions = 0666;
  NamedEncodings named;
  Coding coding;

 private:
  void parse(Value mode);
  void apply_kind(Keywords options);
  void apply_encodings(Keywords options);

  bool text_ = false;
};

void attach(IO& io, int descriptor, const OpenMode& mode, Value path, Medium known = Medium::Unknown);
IO& open_path(IO& io, Value path, const OpenMode& mode);

}  // namespace rvm
