// The encodings of an IO, and converting what is written to it.
#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/io/io_area.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/core/library.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"

namespace rvm {
namespace {

struct Mark {
  std::string_view bytes;
  EncodingId encoding;
};

// The longer of two that start alike comes first.
constexpr Mark kMarks[] = {{{"\xff\xfe\0\0", 4}, kUtf32Le},
                           {{"\0\0\xfe\xff", 4}, kUtf32Be},
                           {"\xef\xbb\xbf", EncodingId::Utf8},
                           {"\xff\xfe", kUtf16Le},
                           {"\xfe\xff", kUtf16Be}};

Value optional_object(std::optional<EncodingId> encoding) {
  return encoding ? encoding_object(*encoding) : Value::nil();
}

NamedEncodings encodings_named(Value external, Value internal) {
  if (!internal.is_nil()) {
    NamedEncodings named{find_encoding_or_warn(external), {}};
    String* text = try_to_string(internal);
    if (text == nullptr || text->view() != "-")
      named.internal = find_encoding_or_warn(text != nullptr ? text : internal);
    named.declines_internal = !named.internal;
    return named;
  }
  if (external.is_nil()) return {};
  if (is_kind_of(external, *classes.Encoding)) return {to_encoding(external), {}};
  return NamedEncodings::parse(to_string(external));
}

IO& binmode(IO& self) {
  self.open_descriptor();
  for (IO* side : {&self, &self.write_side()}) side->set_coding(kBinaryCoding);
  return self;
}

Value external_encoding(IO& self) {
  const Coding& coding = self.coding();
  return coding.external || !self.writable ? encoding_object(coding.external_or_default()) : Value::nil();
}

Value set_encoding_by_mark(IO& self) {
  check_not_frozen(self);
  self.open_descriptor();
  Coding coding = self.coding();
  if (!coding.binary) raise_error(classes.ArgumentError, "ASCII incompatible encoding needs binmode");
  if (coding.internal) raise_error(classes.ArgumentError, "encoding conversion is set");
  if (coding.external && coding.external != EncodingId::Binary) {
    raise_error(classes.ArgumentError, "encoding is set to {} already", encoding_name(*coding.external));
  }
  const std::optional<EncodingId> marked = self.readable ? take_byte_order_mark(self) : std::nullopt;
  if (!marked) return Value::nil();
  NamedEncodings{marked, {}}.settle(coding);
  self.set_coding(coding);
  return encoding_object(*marked);
}

}  // namespace

std::optional<std::pair<EncodingId, size_t>> find_byte_order_mark(std::string_view text) {
  for (const Mark& mark : kMarks) {
    if (text.starts_with(mark.bytes)) return std::pair(mark.encoding, mark.bytes.size());
  }
  return std::nullopt;
}

// Waits for no byte that is not needed to tell.
std::optional<EncodingId> take_byte_order_mark(IO& io) {
  const auto may_be_cut_short = [&](const Mark& mark) {
    return io.input.size() < mark.bytes.size() && mark.bytes.starts_with(io.input.view());
  };
  io.for_reading_bytes();
  while (std::ranges::any_of(kMarks, may_be_cut_short) && io.fill()) continue;
  const auto found = find_byte_order_mark(io.input.view());
  if (!found) return std::nullopt;
  io.input.consume(found->second);
  return found->first;
}

IO& set_encoding(IO& self, Value external, std::optional<Value> internal, Keywords options) {
  if (self.descriptor == IO::kUninitialised) self.open_descriptor();
  Coding coding = self.coding();
  encodings_named(external, internal.value_or(Value::nil())).settle(coding);
  apply_conversion_options(coding, options, coding.unifies_newlines);
  check_coding(coding, self.readable);
  self.set_coding(coding);
  return self;
}

String& encoded_for(IO& io, String& text) {
  const Coding& coding = io.coding();
  if (!coding.decorates) {
    const EncodingId target = coding.external.value_or(EncodingId::Binary);
    if (target == EncodingId::Binary || (target == text.encoding() && !is_dummy(target))) return text;
    if (is_ascii_compatible(target) && is_ascii_only(text)) return text;
    if (String* converted = is_dummy(target) ? nullptr : try_transcode(text, target)) return *converted;
  }
  if (io.encoder.get().is_nil()) {
    const Value klass = get_constant(internal_module("StreamCoding"_sym).as<Module>(), "Encoder"_sym);
    io.encoder.set(io, call(klass, "new"_sym, io, optional_object(coding.external), coding.options));
  }
  return to_string(call(io.encoder, "convert"_sym, text));
}

void finish_encoding(IO& io) {
  const Value encoder = io.encoder;
  if (encoder.is_nil()) return;
  io.encoder.set(io, Value::nil());
  String& ending = to_string(call(encoder, "finish"_sym));
  if (!ending.empty() && io.descriptor >= 0) io.write({{Value(ending)}});
}

void define_io_encoding() {
  ClassBuilder io(classes.IO);
  io.method("binmode", binmode);
  io.method("binmode?", [](IO& self) { return self.open_descriptor() >= 0 && self.coding().binary; });
  io.method("external_encoding", external_encoding);
  io.method("internal_encoding", [](IO& self) { return optional_object(self.coding().internal); });
  io.method("set_encoding", set_encoding);
  io.method("set_encoding_by_bom", set_encoding_by_mark);
  define_primitive("io_finish_encoding", finish_encoding);
}

}  // namespace rvm
