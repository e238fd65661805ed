#include "runtime/core/io/text_input.h"

#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/library.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"

namespace rvm {
namespace {

size_t unit_of(EncodingId encoding) {
  if (encoding == kUtf16 || encoding == kUtf32) return encoding == kUtf16 ? 2 : 4;
  return min_character_length(encoding);
}

Value decoder_for(IO& io) {
  if (!io.decoder.get().is_nil()) return io.decoder;
  const Coding& coding = io.coding();
  io.decoder.set(io,
                 call(internal_module("StreamCoding"_sym), "decoder"_sym, encoding_object(coding.external_or_default()),
                      coding.internal ? encoding_object(*coding.internal) : Value::nil(), coding.options,
                      Value::boolean(coding.unifies_newlines)));
  return io.decoder;
}

}  // namespace

bool TextInput::has(size_t count) {
  while (queue.size() < count) {
    if (!fill(Step::Character)) return queue.size() >= count;
  }
  return true;
}

size_t TextInput::character_length_at(size_t offset) {
  const auto rest = [&] { return queue.view().substr(std::min(offset, queue.size())); };
  while (!rest().empty() && valid_character_length(rest(), encoding) == kIncompleteCharacter && fill(Step::Character)) {
    continue;
  }
  return rest().empty() ? 1 : character_length(rest(), encoding);
}

String& TextInput::take(size_t count) {
  String& text = String::make(queue.view().substr(0, count), encoding);
  queue.consume(text.byte_count());
  return text;
}

bool TextInput::decode(Step step) {
  for (const size_t before = queue.front_version() + queue.size(); queue.front_version() + queue.size() == before;) {
    if (io_.input.empty() && !io_.fill()) {
      if (!io_.decoder.get().is_nil()) convert(0, true);
      return queue.front_version() + queue.size() != before;
    }
    const std::string_view piece = io_.input.view().substr(0, piece_length(step));
    if (const auto converted = convert_simply(piece)) {
      queue.append(*converted);
      io_.input.consume(piece.size());
    } else {
      convert(piece.size(), false);
    }
  }
  return true;
}

size_t TextInput::piece_length(Step step) const {
  const std::string_view input = io_.input.view();
  const EncodingId external = io_.coding().external_or_default();
  if (step == Step::Character && input.starts_with("\r\n") && is_ascii_compatible(external)) return 2;
  if (step == Step::Character) return is_dummy(external) ? 1 : std::max(valid_character_length(input, external), 1);
  const size_t newline = step == Step::Line ? input.find('\n') : input.rfind('\n');
  const size_t unit = unit_of(external);
  return newline == std::string_view::npos ? input.size() : (newline / unit + 1) * unit;
}

// Whole characters of an encoding without state need no converter of their own.
std::optional<std::string_view> TextInput::convert_simply(std::string_view piece) const {
  const Coding& coding = io_.coding();
  if (!io_.decoder_is_idle || (coding.unifies_newlines && piece.find('\r') != std::string_view::npos)) return {};
  if (!coding.internal) return piece;
  if (!is_ascii_compatible(*coding.external) || is_dummy(encoding)) return {};
  if (is_ascii_compatible(encoding) && is_ascii_text(piece)) return piece;
  String* converted = try_transcode(String::make(piece, *coding.external), encoding);
  return converted != nullptr ? std::optional(converted->view()) : std::nullopt;
}

void TextInput::convert(size_t count, bool is_last) {
  const Value decoder = decoder_for(io_);
  const Value partial = get_constant(real_class_of(decoder), "PARTIAL_INPUT"_sym);
  String& source = String::make(io_.input.view().substr(0, count), EncodingId::Binary);
  io_.input.consume(source.byte_count());
  io_.decoder_is_idle = is_last || source.view().ends_with('\n');
  if (is_last) io_.decoder.set(io_, Value::nil());
  String& output = String::with_capacity(0);
  const Value outcome = call(decoder, "primitive_convert"_sym, source, output, Value::nil(), Value::nil(),
                             is_last ? Value::fixnum(0) : partial);
  queue.append(output.view());
  if (outcome == Value("source_buffer_empty"_sym) || outcome == Value("finished"_sym)) return;
  const Value error = call(decoder, "last_error"_sym);
  queue.clear();  // The next read starts after the fault.
  io_.decoder_is_idle = is_last;
  io_.input.prepend(source.view());
  io_.input.prepend(to_string(call(decoder, "putback"_sym)).view());
  raise_exception(error);
}

}  // namespace rvm
