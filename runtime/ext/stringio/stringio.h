// StringIO: reading and writing a String as if it were a file. Copies of one share its String and its position.
#pragma once

#include <fcntl.h>

#include "runtime/core/io/system.h"

namespace rvm::stringio {

using OptionalValue = std::optional<Value>;

// What a StringIO shares with its copies. The position may lie beyond the end of the String.
struct Contents : Native {
  static constexpr bool kHasBarriers = true;

  void trace(Tracer& tracer) const { tracer.mark(string); }
  String* text() const { return string.get().try_as<String>(); }
  long size() const { return text() != nullptr ? text()->byte_count() : 0; }
  std::string_view rest() const { return position < size() ? text()->view().substr(position) : ""; }
  EncodingId encoding() const { return chosen.value_or(text() != nullptr ? text()->encoding() : EncodingId::Binary); }

  String& take(long count, EncodingId wanted) {
    String& bytes = String::make(rest().substr(0, count), wanted);
    position += bytes.byte_count();
    return bytes;
  }

  // Fills any gap after the end with NULs.
  void overwrite(long start, std::string_view bytes) const {
    if (start > String::kMaxLength) raise_error(classes.ArgumentError, "string size too big");
    if (start > size()) append_repeated(*text(), '\0', start - size());
    text()->splice(start, std::min(std::ssize(bytes), size() - start), bytes);
  }

  Field string;  // A String, or nil.
  long position = 0;
  long line_number = 0;
  std::optional<EncodingId> chosen;
  int flags = O_RDWR;  // As it was opened.
};

struct StringIO : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "StringIO";

  void trace(Tracer& tracer) const { tracer.mark(shared); }

  Contents& contents() const {
    if (shared.get().is_nil()) raise_error(classes.IOError, "not opened");
    return shared.get().as<Contents>();
  }
  Contents& for_reading() const {
    if (!readable) raise_error(classes.IOError, "not opened for reading");
    return contents();
  }
  Contents& for_writing() {
    check_not_frozen(*this);
    if (!writable) raise_error(classes.IOError, "not opened for writing");
    return contents();
  }

  Field shared;
  bool readable = false;
  bool writable = false;
};

void check_modifiable(String& text);
String& encoded_for(const Contents& contents, String& text);

void define_reading(ClassBuilder& io);

}  // namespace rvm::stringio
