// String#encode.
#include "runtime/core/encoding/conversion/conversion.h"
#include "runtime/core/encoding/encoding_area.h"
#include "runtime/core/encoding/transcoding.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using namespace conversion;

// `settle` deals with each failure, or gives false to give up.
template <class Settler>
bool convert_whole(Pipeline& pipeline, std::string_view text, const Settler& settle) {
  pipeline.output.reserve(text.size() + text.size() / 2);
  while (!pipeline.is_finished()) {
    const bool advanced = text.empty() ? pipeline.finish() : pipeline.advance(text, false);
    if (!advanced && !settle()) return false;
  }
  return true;
}

bool fall_back(Conversion& conversion, Value fallback) {
  if (fallback.is_nil() || conversion.failure.problem != Problem::Undefined) return false;
  const Value substitute = call(fallback, "[]"_sym, String::make(conversion.failure.bytes, conversion.failure.from));
  if (substitute.is_nil()) return false;
  const String* text = conversion.converted_for_insertion(to_string(substitute));
  if (text == nullptr) raise_error(classes.ArgumentError, "too big fallback string");
  conversion.insert(text->view());
  return true;
}

// The usual cleaning of binary text, in which every byte beyond ASCII fails alike.
String& with_high_bytes_replaced(std::string_view text, std::string_view replacement, EncodingId encoding) {
  String& result = String::with_capacity(std::ssize(text), encoding);
  while (true) {
    const size_t plain = ascii_prefix(text);
    result.append(text.substr(0, plain));
    if (plain == text.size()) return result;
    result.append(replacement);
    text.remove_prefix(plain + 1);
  }
}

String& converted(String& text, const Endpoint& from, const Endpoint& to, const Options& options) {
  Conversion conversion;
  conversion.open(from, to, options);
  const bool cleans_binary =
      from.encoding == EncodingId::Binary && (options.flags & ~kInvalidMask) == kUndefinedReplace;
  if (cleans_binary && to.encoding == EncodingId::Utf8) {
    return with_high_bytes_replaced(text.view(), conversion.replacement().view(), EncodingId::Utf8);
  }
  String& source = options.fallback.is_nil() ? text : text.copy();
  const auto settle = [&] { return conversion.mend() || fall_back(conversion, options.fallback); };
  if (!convert_whole(conversion, source.view(), settle)) raise_exception(conversion.error());
  String& result = String::make(conversion.output, to.encoding.value_or(text.encoding()));
  // Only what a program supplies may be invalid.
  const bool is_checked = conversion.destination_encoding() == EncodingId::Utf8 && options.fallback.is_nil();
  if (is_checked) result.cache_code_range(CodeRange::WellFormed);
  return result;
}

String& relabelled(String& text, EncodingId encoding) {
  String& copy = text.copy();
  if (encoding != copy.encoding()) copy.set_encoding(encoding);
  return copy;
}

String& decorated(String& text, EncodingId encoding, const Options& options) {
  if (is_ascii_compatible(encoding)) return converted(relabelled(text, encoding), {}, {}, options);
  const Endpoint unicode{EncodingId::Utf8, {}};
  const Endpoint own{encoding, {}};
  return converted(converted(text, own, unicode, {.flags = options.flags & kInvalidMask, .fallback = {}}), unicode, own,
                   options);
}

String& encoded(String& self, std::optional<Value> target, std::optional<Value> source, Keywords keywords) {
  if (source && source->is_nil()) source.reset();
  Options options = Options::from(keywords);
  const bool scrubs = (options.flags & kInvalidMask) != 0;
  if (!target) options.flags |= kInvalidReplace | kUndefinedReplace;
  const Endpoint to =
      target ? Endpoint::from(*target) : Endpoint{default_internal_encoding().value_or(self.encoding()), {}};
  const Endpoint from = source ? Endpoint::from(*source) : Endpoint{self.encoding(), {}};
  if (!from.encoding || !to.encoding) return converted(self, from, to, options);

  const bool decorates = options.flags > (kInvalidMask | kUndefinedMask);
  if (from.encoding == to.encoding) {
    if (decorates) return decorated(self, *to.encoding, options);
    String& copy = relabelled(self, *to.encoding);
    return scrubs ? scrub_string(copy, Value::or_nil(options.replacement), {}) : copy;
  }
  const bool stays = !decorates && is_ascii_compatible(*from.encoding) && is_ascii_compatible(*to.encoding) &&
                     (is_ascii_only(self) || (source && is_ascii_text(self.view())));
  return stays ? relabelled(self, *to.encoding) : converted(self, from, to, options);
}

String& encode(String& self, std::optional<Value> target, std::optional<Value> source, Keywords keywords) {
  String& result = encoded(self, target, source, keywords);
  if (&real_class_of(self) == classes.String) return result;
  String& instance = String::make(real_class_of(self));
  instance.replace(result);
  return instance;
}

String& encode_in_place(String& self, std::optional<Value> target, std::optional<Value> source, Keywords keywords) {
  check_writable(self);
  String& result = encoded(self, target, source, keywords);
  check_writable(self);
  self.replace(result);
  return self;
}

}  // namespace

String* try_transcode(String& string, EncodingId target) {
  if (string.encoding() == target) return code_range(string) != CodeRange::Broken ? &string.copy() : nullptr;
  if (is_ascii_only(string) && is_ascii_compatible(target)) return &relabelled(string, target);
  Pipeline pipeline;
  const bool succeeded = pipeline.add_conversion(string.encoding(), target) &&
                         convert_whole(pipeline, string.view(), [] { return false; });
  return succeeded ? &String::make(pipeline.output, target) : nullptr;
}

void define_string_encoding(ClassBuilder& string) {
  string.method("encode", encode);
  string.method("encode!", encode_in_place);
}

}  // namespace rvm
