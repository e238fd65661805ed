// Encoding::Converter, which converts a stream of text piece by piece.
#include <algorithm>

#include "runtime/core/encoding/conversion/conversion.h"
#include "runtime/core/encoding/encoding_area.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

using namespace conversion;

constexpr size_t kNoLimit = SIZE_MAX;

struct Converter : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Encoding::Converter";

  Conversion& opened() const {
    if (!conversion) raise_error(classes.TypeError, "uninitialized encoding converter");
    return *conversion;
  }
  bool has_failed() const { return opened().failure.problem != Problem::None; }

  std::unique_ptr<Conversion> conversion;
  Symbol result = "source_buffer_empty"_sym;
  bool failure_waits = false;  // For the output before it to be taken.
};

Value optional_encoding(std::optional<EncodingId> encoding) {
  return encoding ? encoding_object(*encoding) : Value::nil();
}

void open_between(Conversion& conversion, Value source, Value destination, std::optional<Value> flags,
                  Keywords keywords) {
  const bool has_flags = flags && !flags->is_nil();
  if (has_flags && keywords.hash != nullptr) raise_argument_count(4, 2, 3);
  const Options options =
      has_flags ? Options{.flags = static_cast<uint32_t>(to_int32(*flags)), .fallback = {}} : Options::from(keywords);
  const Endpoint from = Endpoint::from(source);
  conversion.open(from, Endpoint::from(destination), options);
}

void open_along(Conversion& conversion, Array& path) {
  for (long index = 0; index < path.size(); ++index) {
    const Value element = path[index];
    const Array* pair = try_to_array(element);
    if (pair == nullptr) {
      const std::string_view name = to_string(element).view();
      if (!conversion.add_decorator(name)) raise_error(classes.ArgumentError, "decoration failed: {}", name);
      continue;
    }
    if (pair->size() != 2) raise_error(classes.ArgumentError, "not a 2-element array");
    const Endpoint from = Endpoint::from(pair->at(0));
    const Endpoint to = Endpoint::from(pair->at(1));
    if (!from.encoding || !to.encoding || !conversion.add_conversion(*from.encoding, *to.encoding)) {
      raise_error(classes.ArgumentError, "conversion path failed: {} to {}", from.name(), to.name());
    }
  }
}

void initialize(Converter& self, Value source, std::optional<Value> destination, std::optional<Value> flags,
                Keywords keywords) {
  auto conversion = std::make_unique<Conversion>();
  if (destination) {
    open_between(*conversion, source, *destination, flags, keywords);
  } else if (Array* path = try_to_array(source)) {
    open_along(*conversion, *path);
  } else {
    raise_argument_count(1, 2, 3);
  }
  if (self.conversion) raise_error(classes.TypeError, "already initialized");
  self.conversion = std::move(conversion);
}

Array& path_of(const Conversion& conversion) {
  Array& path = Array::make();
  for (const Pipeline::Stage& stage : conversion.stages()) {
    path.push(stage.decorator.empty() ? Value(Array::of(encoding_object(stage.from), encoding_object(stage.to)))
                                      : Value(make_ascii_string(stage.decorator)));
  }
  return path;
}

Array& search_path(Value source, Value destination, std::optional<Value> flags, Keywords keywords) {
  Conversion conversion;
  open_between(conversion, source, destination, flags, keywords);
  return path_of(conversion);
}

Symbol name_of(Problem problem) {
  if (problem == Problem::Incomplete) return "incomplete_input"_sym;
  return problem == Problem::Invalid ? "invalid_byte_sequence"_sym : "undefined_conversion"_sym;
}

// Converts until there is more output than `limit`, or another reason to stop.
Symbol run(Converter& self, std::string_view& source, size_t limit, uint32_t flags) {
  Conversion& conversion = self.opened();
  const bool stops_after_output = (flags & kAfterOutput) != 0;
  const bool just_one = limit != kNoLimit || stops_after_output || conversion.may_fail_late();
  for (bool is_first = true;; is_first = false) {
    const size_t made = conversion.output.size();
    if (made > limit || (made == limit && conversion.stages().empty() && !source.empty())) {
      return "destination_buffer_full"_sym;
    }
    if (std::exchange(self.failure_waits, false)) return name_of(conversion.failure.problem);
    conversion.failure.problem = Problem::None;
    if (stops_after_output && made > 0) return "after_output"_sym;
    if (conversion.is_finished()) return "finished"_sym;
    const bool is_partial = (flags & kPartialInput) != 0;
    if (source.empty() && is_partial && !is_first && conversion.is_idle()) return "source_buffer_empty"_sym;
    const bool advanced = source.empty() && !is_partial ? conversion.finish() : conversion.advance(source, just_one);
    self.failure_waits = !advanced && !conversion.mend();
  }
}

// Takes what it converts out of `source`, and puts the result at `offset` in `destination`.
void convert_into(Converter& self, String* source, String& destination, long offset, size_t limit, uint32_t flags) {
  Conversion& conversion = self.opened();
  std::string_view rest = source != nullptr ? source->view() : "";
  self.result = run(self, rest, limit, flags);
  if (source != nullptr) narrow_string(*source, {source->byte_count() - std::ssize(rest), std::ssize(rest)});
  destination.resize(std::min(offset, destination.byte_count()));
  destination.append(std::string_view(conversion.output).substr(0, limit));
  conversion.output.erase(0, limit);
  if (conversion.output.empty()) conversion.output.shrink_to_fit();
  destination.set_encoding(conversion.destination_encoding().value_or(destination.encoding()));
}

uint32_t progress_flags(std::optional<Value> given, Keywords keywords) {
  if (given && given->is<Hash>()) return progress_flags(std::nullopt, {&given->as<Hash>()});
  if (given && !given->is_nil()) return to_int32(*given);
  const auto flag_if = [&](Symbol name, uint32_t flag) {
    return !keywords.get(name).is_unset() && keywords.get(name).truthy() ? flag : 0;
  };
  return flag_if("partial_input"_sym, kPartialInput) | flag_if("after_output"_sym, kAfterOutput);
}

Symbol primitive_convert(Converter& self, Value source, Value destination, std::optional<Value> given_offset,
                         std::optional<Value> given_size, std::optional<Value> given_flags, Keywords keywords) {
  const auto number = [](std::optional<Value> given) {
    return given && !given->is_nil() ? std::optional(to_long(*given)) : std::nullopt;
  };
  const std::optional<long> offset = number(given_offset);
  const std::optional<long> size = number(given_size);
  const uint32_t flags = progress_flags(given_flags, keywords);
  String& output = to_string(destination);
  String* input = source.is_nil() ? nullptr : &to_string(source);
  check_writable(output);
  if (input != nullptr && input->empty()) input = nullptr;
  if (input != nullptr) check_writable(*input);
  if (offset && *offset < 0) raise_error(classes.ArgumentError, "negative output_byteoffset");
  if (offset > output.byte_count()) raise_error(classes.ArgumentError, "output_byteoffset too big");
  if (size && *size < 0) raise_error(classes.ArgumentError, "negative output_bytesize");
  convert_into(self, input, output, offset.value_or(output.byte_count()), size ? *size : kNoLimit, flags);
  return self.result;
}

String& convert_or_raise(Converter& self, String* source, uint32_t flags) {
  String& result = String::with_capacity(0, EncodingId::Binary);
  convert_into(self, source, result, 0, kNoLimit, flags);
  if (self.has_failed()) raise_exception(self.opened().error());
  return result;
}

String& convert_part(Converter& self, String& source) {
  if (self.opened().is_finished()) raise_error(classes.ArgumentError, "converter already finished");
  return convert_or_raise(self, &source.copy(), kPartialInput);
}

Array& error_details(Converter& self) {
  if (!self.has_failed() || self.failure_waits) {
    Array& details = Array::of(self.result);
    details.resize(5);
    return details;
  }
  const Failure& failure = self.opened().failure;
  const auto binary = [](std::string_view bytes) { return Value(String::make(bytes, EncodingId::Binary)); };
  return Array::of(self.result, binary(step_name(failure.from)), binary(step_name(failure.to)), binary(failure.bytes),
                   binary(failure.looked_ahead));
}

void insert_output(Converter& self, String& text) {
  Conversion& conversion = self.opened();
  const std::optional<EncodingId> encoding = conversion.insertion_encoding();
  String& inserted = encoding ? to_string(call(text.copy(), "encode"_sym, encoding_object(*encoding))) : text;
  conversion.insert(inserted.view());
}

String& put_back(Converter& self, std::optional<Value> most) {
  const size_t count = most && !most->is_nil() ? std::max(to_int32(*most), 0) : kNoLimit;
  return String::make(self.opened().put_back(count), self.opened().source_encoding().value_or(EncodingId::Binary));
}

Value set_replacement(Converter& self, Value text) {
  if (self.opened().set_replacement(checked_replacement(text))) return text;
  raise_encoding_error("UndefinedConversionError"_sym, "replacement character setup failed");
}

Value equals(Converter& self, Value other) {
  auto* converter = other.try_as<Converter>();
  if (converter == nullptr) return Value::nil();
  const Conversion& left = self.opened();
  const Conversion& right = converter->opened();
  return Value::boolean(left.flags == right.flags && left.replacement().view() == right.replacement().view() &&
                        equal(path_of(left), path_of(right)));
}

std::string describe(Converter& self) {
  if (!self.conversion) return fmt::format("#<{}: uninitialized>", class_name_of(self));
  const auto name = [](std::optional<EncodingId> encoding) { return encoding ? encoding_name(*encoding) : ""; };
  return fmt::format("#<{}: {} to {}>", class_name_of(self), name(self.conversion->source_encoding()),
                     name(self.conversion->destination_encoding()));
}

void define_flags(ClassBuilder& converter) {
  constexpr std::pair<const char*, Flag> kFlags[] = {
      {"INVALID_MASK", kInvalidMask},
      {"INVALID_REPLACE", kInvalidReplace},
      {"UNDEF_MASK", kUndefinedMask},
      {"UNDEF_REPLACE", kUndefinedReplace},
      {"UNDEF_HEX_CHARREF", kUndefinedReference},
      {"PARTIAL_INPUT", kPartialInput},
      {"AFTER_OUTPUT", kAfterOutput},
      {"UNIVERSAL_NEWLINE_DECORATOR", kUniversalNewline},
      {"CRLF_NEWLINE_DECORATOR", kCrlfNewline},
      {"CR_NEWLINE_DECORATOR", kCrNewline},
      {"LF_NEWLINE_DECORATOR", kLfNewline},
      {"XML_TEXT_DECORATOR", kXmlText},
      {"XML_ATTR_CONTENT_DECORATOR", kXmlAttributeContent},
      {"XML_ATTR_QUOTE_DECORATOR", kXmlAttributeQuote},
  };
  for (const auto& [name, flag] : kFlags) converter.constant(name, Value::fixnum(flag));
}

}  // namespace

void define_converter() {
  ClassBuilder converter(define_class(*classes.Encoding, "Converter", *classes.Object));
  define_flags(converter);
  converter.allocator([](Module& klass) { return Value(make<Converter>(klass)); });
  converter.singleton_function("search_convpath", search_path);
  converter.singleton_function("asciicompat_encoding", [](Value name) {
    const std::optional<EncodingId> encoding = Endpoint::from(name).encoding;
    return optional_encoding(encoding ? ascii_compatible_relative(*encoding) : std::nullopt);
  });
  converter.private_method("initialize", initialize);
  converter.method("inspect", describe);
  converter.method("==", equals);
  converter.method("convpath", [](Converter& self) -> Array& { return path_of(self.opened()); });
  converter.method("source_encoding",
                   [](Converter& self) { return optional_encoding(self.opened().source_encoding()); });
  converter.method("destination_encoding",
                   [](Converter& self) { return optional_encoding(self.opened().destination_encoding()); });
  converter.method("replacement", [](Converter& self) -> String& { return self.opened().replacement(); });
  converter.method("replacement=", set_replacement);
  converter.method("primitive_convert", primitive_convert);
  converter.method("convert", convert_part);
  converter.method("finish", [](Converter& self) -> String& { return convert_or_raise(self, nullptr, 0); });
  converter.method("primitive_errinfo", error_details);
  converter.method("last_error", [](Converter& self) {
    return self.has_failed() && !self.failure_waits ? self.opened().error() : Value::nil();
  });
  converter.method("insert_output", insert_output);
  converter.method("putback", put_back);
}

}  // namespace rvm
