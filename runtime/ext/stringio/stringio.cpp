// Opening a StringIO, its position and encoding, and writing to it.
#include "runtime/ext/stringio/stringio.h"

#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/module.h"

namespace rvm::stringio {
namespace {

int usual_access(Value string) { return !string.is_nil() && is_frozen(string) ? O_RDONLY : O_RDWR; }
Value string_or_nil(Value given) { return given.is_nil() ? given : to_string(given); }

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

Value set_encoding_by_mark(StringIO& self) {
  check_not_frozen(self);
  Contents& contents = self.contents();
  const auto found = self.readable && contents.position == 0 ? find_byte_order_mark(contents.rest()) : std::nullopt;
  if (!found) return Value::nil();
  contents.chosen = found->first;
  contents.position = static_cast<long>(found->second);
  return encoding_object(found->first);
}

StringIO& open_string(StringIO& self, OptionalValue given, OptionalValue given_mode, Keywords options) {
  const Value string = given ? string_or_nil(*given) : String::with_capacity(0, default_external_encoding());
  if (!given_mode && options.hash == nullptr) {
    attach(self, string, usual_access(string));
    self.contents().chosen.reset();
    return self;
  }
  const OpenMode mode(given_mode.value_or(Value::nil()), Value::nil(), options, usual_access(string));
  if (mode.writable() && usual_access(string) == O_RDONLY) raise_errno(EACCES);
  if ((mode.flags & O_TRUNC) != 0 && !string.is_nil()) {
    check_writable(string.as<String>());
    string.as<String>().resize(0);
  }
  attach(self, string, mode.flags);
  self.contents().chosen = mode.named.external;
  if (mode.named.seeks_byte_order_mark) set_encoding_by_mark(self);
  return self;
}

StringIO& initialise(StringIO& self, OptionalValue string, OptionalValue mode, Keywords options, Block block) {
  if (block) warn(fmt::format("{0}::new() does not take block; use {0}::open() instead", class_name_of(self)));
  return open_string(self, string, mode, options);
}

StringIO& initialise_copy(StringIO& self, Value original) {
  check_not_frozen(self);
  if (!original.is<StringIO>()) {
    original = convert(original, get_constant(*classes.Object, "StringIO"_sym).as<Module>(), "to_strio"_sym);
  }
  const auto& other = original.as<StringIO>();
  self.shared.set(self, other.contents());
  self.readable = other.readable;
  self.writable = other.writable;
  return self;
}

StringIO& reopen(StringIO& self, OptionalValue source, OptionalValue mode, Keywords options) {
  check_not_frozen(self);
  if (source && (mode || options.hash != nullptr || source->is<String>())) {
    return open_string(self, source, mode, options);
  }
  if (source) return initialise_copy(self, *source);
  self.readable = self.writable = true;
  self.contents().position = self.contents().line_number = 0;
  return self;
}

Value set_string(StringIO& self, Value given) {
  const Value string = string_or_nil(given);
  attach(self, string, usual_access(string));
  return string;
}

void close_reading(StringIO& self) {
  if ((self.contents().flags & O_ACCMODE) == O_WRONLY)
    raise_error(classes.IOError, "closing non-duplex IO for reading");
  self.readable = false;
}

void close_writing(StringIO& self) {
  if ((self.contents().flags & O_ACCMODE) == O_RDONLY)
    raise_error(classes.IOError, "closing non-duplex IO for writing");
  self.writable = false;
}

StringIO& use_encoding(StringIO& self, EncodingId encoding) {
  Contents& contents = self.contents();
  contents.chosen = encoding;
  String* text = contents.text();
  if (text != nullptr && self.writable && !is_frozen(*text) && !text->chilled()) text->set_encoding(encoding);
  return self;
}

StringIO& choose_encoding(StringIO& self, Value external, OptionalValue, OptionalValue, Keywords) {
  if (is_kind_of(external, *classes.Encoding)) return use_encoding(self, to_encoding(external));
  const auto named = external.is_nil() ? std::nullopt : NamedEncodings::parse(to_string(external)).external;
  return use_encoding(self, named.value_or(default_external_encoding()));
}

Value external_encoding(StringIO& self) {
  const Contents& contents = self.contents();
  return contents.chosen || contents.text() != nullptr ? encoding_object(contents.encoding()) : Value::nil();
}

long set_position(StringIO& self, long position) {
  if (position < 0) raise_errno(EINVAL);
  return self.contents().position = position;
}

int seek(StringIO& self, long amount, OptionalValue given_whence) {
  const Contents& contents = self.contents();
  if (!self.readable && !self.writable) raise_error(classes.IOError, "closed stream");
  const long whence = given_whence && !given_whence->is_nil() ? to_long(*given_whence) : SEEK_SET;
  if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END) raise_errno(EINVAL, "Invalid whence");
  long position = whence == SEEK_CUR ? contents.position : 0;
  if (whence == SEEK_END) position = contents.size();
  if (__builtin_add_overflow(position, amount, &position)) raise_errno(EINVAL);
  set_position(self, position);
  return 0;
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

Value put_character(StringIO& self, Value character) {
  self.for_writing();
  write(self, {{Value(character_to_put(character))}});
  return character;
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

void define_life_cycle(ClassBuilder& io) {
  io.allocator([](Module& klass) { return Value(make<StringIO>(klass)); });
  io.private_method("initialize", initialise);
  io.private_method("initialize_copy", initialise_copy);
  io.method("reopen", reopen);
  io.method("string", [](StringIO& self) { return self.contents().string.get(); });
  io.method("string=", set_string);
  io.method("close", [](StringIO& self) { self.readable = self.writable = false; });
  io.method("close_read", close_reading);
  io.method("close_write", close_writing);
  io.method("closed?", [](StringIO& self) { return !self.readable && !self.writable; });
  io.method("closed_read?", [](StringIO& self) { return !self.readable; });
  io.method("closed_write?", [](StringIO& self) { return !self.writable; });
  define_primitive("stringio_release", [](StringIO& self) {
    attach(self, Value::nil(), O_RDONLY);
    self.readable = false;
  });
}

void define_position(ClassBuilder& io) {
  io.method("size", [](StringIO& self) { return self.contents().size(); });
  io.alias("length", "size");
  io.method("pos", [](StringIO& self) { return self.contents().position; });
  io.alias("tell", "pos");
  io.method("pos=", set_position);
  io.method("seek", seek);
  io.method("rewind", [](StringIO& self) { return self.contents().position = self.contents().line_number = 0; });
  io.method("lineno", [](StringIO& self) { return self.contents().line_number; });
  io.method("lineno=", [](StringIO& self, long number) { return self.contents().line_number = number; });
}

void define_writing(ClassBuilder& io) {
  define_printing(io);
  io.method("write", write);
  io.method("putc", put_character);
  io.method("syswrite", [](Value self, Value text) { return call(self, "write"_sym, text); });
  io.method("write_nonblock", [](Value self, Value text, Keywords) { return call(self, "write"_sym, text); });
  io.method("truncate", truncate);
}

void define_encodings(ClassBuilder& io) {
  io.method("external_encoding", external_encoding);
  io.method("set_encoding", choose_encoding);
  io.method("set_encoding_by_bom", set_encoding_by_mark);
  io.method("binmode", [](StringIO& self) -> StringIO& { return use_encoding(self, EncodingId::Binary); });
}

}  // namespace

void check_modifiable(String& text) {
  if (is_frozen(text)) raise_error(classes.IOError, "not modifiable string");
  check_writable(text);
}

String& encoded_for(const Contents& contents, String& text) {
  const EncodingId encoding = contents.encoding();
  if (text.encoding() == encoding || encoding == EncodingId::Binary || encoding == EncodingId::UsAscii) return text;
  if (text.encoding() == EncodingId::Binary || (is_ascii_only(text) && is_ascii_compatible(encoding))) return text;
  if (String* converted = try_transcode(text, encoding)) return *converted;
  if (text.encoding() != EncodingId::UsAscii) raise_incompatible(encoding, text.encoding());
  return text;
}

}  // namespace rvm::stringio

namespace rvm {

void define_stringio() {
  ClassBuilder io(define_class(*classes.Object, "StringIO", *classes.Object));
  io.include(classes.Enumerable);
  stringio::define_life_cycle(io);
  stringio::define_position(io);
  stringio::define_writing(io);
  stringio::define_encodings(io);
  stringio::define_reading(io);
}

}  // namespace rvm
