// StringIO: reading and writing a String as if it were a file.
#include <fcntl.h>

#include <algorithm>
#include <climits>

#include "runtime/core/system/system.h"
#include "runtime/core/text/transcoding.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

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
  Contents& for_writing() const {
    if (!writable) raise_error(classes.IOError, "not opened for writing");
    return contents();
  }

  Field shared;
  bool readable = false;
  bool writable = false;
};

void check_modifiable(String& text) {
  if (is_frozen(text)) raise_error(classes.IOError, "not modifiable string");
  check_writable(text);
}

void attach(StringIO& self, Value string, int flags) {
  check_not_frozen(self);
  if (self.shared.get().is_nil()) self.shared.set(self, make_internal<Contents>());
  Contents& contents = self.contents();
  contents.string.set(contents, string);
  contents.position = contents.line_number = 0;
  contents.flags = flags;
  self.readable = (flags & O_ACCMODE) != O_WRONLY;
  self.writable = (flags & O_ACCMODE) != O_RDONLY;
}

String& encoded_for(const Contents& contents, String& text) {
  const EncodingId encoding = contents.encoding();
  if (text.encoding() == encoding || encoding == EncodingId::Binary || encoding == EncodingId::UsAscii) return text;
  if (text.encoding() == EncodingId::Binary || (is_ascii_only(text) && is_ascii_compatible(encoding))) return text;
  if (String* converted = try_transcode(text, encoding)) return *converted;
  if (text.encoding() != EncodingId::UsAscii) check_compatible(*contents.text(), text);
  return text;
}

long write(StringIO& self, Values objects) {
  long total = 0;
  self.for_writing();
  for (const Value object : objects) {
    String& given = object.is<String>() ? object.as<String>() : stringify(object);
    Contents& contents = self.for_writing();
    String* target = contents.text();
    if (target == nullptr || given.empty()) continue;
    String& text = encoded_for(contents, given);
    const long count = text.byte_count();
    check_modifiable(*target);
    if ((contents.flags & O_APPEND) != 0) contents.position = contents.size();
    const bool both_text = target->encoding() != EncodingId::Binary && text.encoding() != EncodingId::Binary;
    if (contents.position == contents.size() && both_text && compatible_encoding(*target, text)) {
      append_string(*target, text);
    } else {
      contents.overwrite(contents.position, text.view());
    }
    contents.position += count;
    total += count;
  }
  return total;
}

void unread(StringIO& self, String& bytes) {
  Contents& contents = self.for_reading();
  if (contents.text() == nullptr) return;
  check_modifiable(*contents.text());
  const std::string copy(bytes.view());
  if (copy.empty()) return;
  const long lacking = std::max(0L, std::ssize(copy) - contents.position);
  contents.text()->splice(0, 0, std::string(lacking, '\0'));
  contents.position += lacking - std::ssize(copy);
  contents.overwrite(contents.position, copy);
}

String* read(StringIO& self, OptionalValue length, OptionalValue buffer) {
  Contents& contents = self.for_reading();
  String* target = buffer && !buffer->is_nil() ? &to_string(*buffer) : nullptr;
  if (target != nullptr) check_writable(*target);
  const bool whole = !length || length->is_nil();
  const long wanted = whole ? LONG_MAX : to_long(*length);
  if (wanted < 0) raise_error(classes.ArgumentError, "negative length {} given", wanted);
  const EncodingId bytes_encoding = target != nullptr ? target->encoding() : EncodingId::Binary;
  String& bytes = contents.take(wanted, whole ? contents.encoding() : bytes_encoding);
  if (target != nullptr) target->replace(bytes);
  if (!whole && wanted > 0 && bytes.empty()) return nullptr;
  return target != nullptr ? target : &bytes;
}

String* getc(StringIO& self) {
  Contents& contents = self.for_reading();
  if (contents.rest().empty()) return nullptr;
  return &contents.take(character_length(contents.rest(), contents.encoding()), contents.encoding());
}

std::optional<uint8_t> getbyte(StringIO& self) {
  Contents& contents = self.for_reading();
  if (contents.rest().empty()) return std::nullopt;
  return contents.text()->view()[contents.position++];
}

// The rest of the text, cut at the first character boundary from the limit on.
std::string_view within_limit(const Contents& contents, long limit) {
  const std::string_view rest = contents.rest();
  if (limit < 0 || limit >= std::ssize(rest)) return rest;
  String& text = *contents.text();
  long end = 0;
  if (text.encoding() == contents.encoding()) {
    end = std::max(0L, character_start(text, contents.position + limit) - contents.position);
  }
  while (end < limit) end += character_length(rest.substr(end), contents.encoding());
  return rest.substr(0, end);
}

// The length of the text before the separator, and with it.
struct LineLengths {
  size_t bare;
  size_t whole;
};

LineLengths measure_paragraph(std::string_view text) {
  const auto starts_blank_line = [&](size_t at) {
    return text.substr(at).starts_with('\n') || text.substr(at).starts_with("\r\n");
  };
  size_t blank = text.find('\n');
  while (blank != std::string_view::npos && !starts_blank_line(blank + 1)) blank = text.find('\n', blank + 1);
  if (blank == std::string_view::npos) return {text.size(), text.size()};
  const bool after_return = blank > 0 && text[blank - 1] == '\r';
  return {blank - (after_return ? 1 : 0), std::min(text.find_first_not_of("\r\n", blank), text.size())};
}

LineLengths measure_line(std::string_view text, std::string_view separator) {
  if (separator.empty()) return measure_paragraph(text);
  const size_t found = text.find(separator);
  if (found == std::string_view::npos) return {text.size(), text.size()};
  const bool after_return = separator == "\n" && found > 0 && text[found - 1] == '\r';
  return {found - (after_return ? 1 : 0), found + separator.size()};
}

String* read_line(StringIO& self, Value given_separator, long limit, bool chomp) {
  Contents& contents = self.for_reading();
  if (limit == 0) return &String::make("", contents.encoding());
  String* separator = given_separator.try_as<String>();
  if (separator != nullptr && !is_ascii_compatible(contents.encoding())) separator = &encoded_for(contents, *separator);
  while (separator != nullptr && separator->empty() && contents.rest().starts_with('\n')) ++contents.position;
  const std::string_view text = within_limit(contents, limit);
  if (text.empty()) return nullptr;
  const LineLengths lengths =
      separator != nullptr ? measure_line(text, separator->view()) : LineLengths{text.size(), text.size()};
  contents.position += static_cast<long>(lengths.whole);
  ++contents.line_number;
  return &String::make(text.substr(0, chomp ? lengths.bare : lengths.whole), contents.encoding());
}

String* gets(StringIO& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  self.for_reading();
  const LineRequest request = parse_line_request(first, second);
  const Value chomp = keywords.get("chomp"_sym);
  String* line = read_line(self, request.separator, request.limit, !chomp.is_unset() && chomp.truthy());
  set_last_line(Value::or_nil(line));
  return line;
}

int truncate(StringIO& self, Value given) {
  const Contents& contents = self.for_writing();
  const long length = to_long(given);
  if (length < 0) raise_errno(EINVAL, "negative length");
  if (contents.text() == nullptr) return 0;
  check_modifiable(*contents.text());
  if (length > contents.size()) contents.overwrite(length, "");
  contents.text()->resize(length);
  return 0;
}

void define_primitives() {
  define_primitive("stringio_attach", attach);
  define_primitive("stringio_share", [](StringIO& self, StringIO& other) {
    self.shared.set(self, other.contents());
    self.readable = other.readable;
    self.writable = other.writable;
  });
  define_primitive("stringio_set_access", [](StringIO& self, bool readable, bool writable) {
    self.readable = readable;
    self.writable = writable;
  });
  define_primitive("stringio_set_encoding", [](StringIO& self, Value encoding) {
    self.contents().chosen = encoding.is_nil() ? std::nullopt : std::optional(to_encoding(encoding));
  });
  define_primitive("stringio_check_readable", [](StringIO& self) { self.for_reading(); });
  define_primitive("stringio_access", [](StringIO& self) { return self.contents().flags & O_ACCMODE; });
  define_primitive("stringio_unread", unread);
  define_primitive("stringio_read_line", read_line);
}

}  // namespace

void define_stringio() {
  define_primitives();
  ClassBuilder io(define_class(*classes.Object, "StringIO", *classes.Object));
  io.allocator([](Module& klass) { return Value(make<StringIO>(klass)); });
  io.include(classes.Enumerable);
  define_printing(io);
  io.method("write", write);
  io.method("truncate", truncate);
  io.method("read", read);
  io.method("getc", getc);
  io.method("getbyte", getbyte);
  io.method("gets", gets);
  io.method("eof?", [](StringIO& self) { return self.for_reading().rest().empty(); });
  io.alias("eof", "eof?");
  io.method("string", [](StringIO& self) { return self.contents().string.get(); });
  io.method("size", [](StringIO& self) { return self.contents().size(); });
  io.alias("length", "size");
  io.method("pos", [](StringIO& self) { return self.contents().position; });
  io.alias("tell", "pos");
  io.method("pos=", [](StringIO& self, long position) {
    if (position < 0) raise_errno(EINVAL);
    return self.contents().position = position;
  });
  io.method("rewind", [](StringIO& self) { return self.contents().position = self.contents().line_number = 0; });
  io.method("lineno", [](StringIO& self) { return self.contents().line_number; });
  io.method("lineno=", [](StringIO& self, long number) { return self.contents().line_number = number; });
  io.method("closed_read?", [](StringIO& self) { return !self.readable; });
  io.method("closed_write?", [](StringIO& self) { return !self.writable; });
  io.method("external_encoding", [](StringIO& self) {
    const Contents& contents = self.contents();
    return contents.chosen || contents.text() != nullptr ? encoding_object(contents.encoding()) : Value::nil();
  });
}

}  // namespace rvm
