// Reads YAML, and calls a handler's method for each event.
#include <yaml.h>

#include <cstring>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/encoding/transcoding.h"
#include "runtime/ext/psych/psych.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"

namespace rvm::psych {
namespace {

// libyaml takes time that grows with the square of the nesting.
constexpr long kMaxNesting = 10'000;

Value number(size_t count) { return Value::fixnum(static_cast<long>(count)); }

Value text_of(const yaml_char_t* characters, size_t length) {
  String& text = String::make({reinterpret_cast<const char*>(characters), length});
  const std::optional<EncodingId> internal = default_internal_encoding();
  String* converted = internal ? try_transcode(text, *internal) : nullptr;
  return converted != nullptr ? *converted : text;
}

Value text_or_nil(const void* characters) {
  if (characters == nullptr) return Value::nil();
  return text_of(static_cast<const yaml_char_t*>(characters), std::strlen(static_cast<const char*>(characters)));
}

class Parser : public Native {
 public:
  static constexpr const char* kName = "YAML parser";

  Parser(Value source, int encoding) : source_(source) {
    yaml_parser_initialize(&parser_);
    if (encoding != YAML_ANY_ENCODING) yaml_parser_set_encoding(&parser_, static_cast<yaml_encoding_t>(encoding));
    yaml_parser_set_input(&parser_, read, this);
  }
  ~Parser() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }
  void trace(Tracer& tracer) const { tracer.mark(source_); }

  // Nil at the end of the stream, or else [line, column, offset, problem, context] of an error.
  static Value run(Parser& self, Value handler) {
    do {
      yaml_event_delete(&self.event_);
      const bool parsed = yaml_parser_parse(&self.parser_, &self.event_) != 0;
      if (self.unwinding_) return Value::unwind();
      if (!parsed) return self.error();
      if (!self.within_nesting_limit()) return self.error_at(self.event_.start_mark, "exceeded maximum nesting depth");
      const yaml_mark_t& start = self.event_.start_mark;
      const yaml_mark_t& end = self.event_.end_mark;
      call(handler, "event_location"_sym, number(start.line), number(start.column), number(end.line),
           number(end.column));
      self.report(handler);
    } while (self.event_.type != YAML_STREAM_END_EVENT && self.event_.type != YAML_NO_EVENT);
    return Value::nil();
  }

  static Value mark(Parser& self) {
    const yaml_mark_t& mark = self.parser_.mark;
    return Array::of(number(mark.index), number(mark.line), number(mark.column));
  }

 private:
  // No C++ exception may cross libyaml.
  static int read(void* context, unsigned char* buffer, size_t room, size_t* count) {
    auto& self = *static_cast<Parser*>(context);
    self.unwinding_ = protect([&] {
                        *count = self.next_bytes(room).copy(reinterpret_cast<char*>(buffer), room);
                        return Value::nil();
                      }).is_unwind();
    return self.unwinding_ ? 0 : 1;
  }

  std::string_view next_bytes(size_t room) {
    if (!source_.is<String>()) {
      const Value chunk = call(source_, "read"_sym, number(room));
      return chunk.is_nil() ? std::string_view() : to_string(chunk).view();
    }
    const std::string_view bytes = source_.as<String>().view().substr(position_, room);
    position_ += bytes.size();
    return bytes;
  }

  bool within_nesting_limit() {
    if (event_.type == YAML_SEQUENCE_START_EVENT || event_.type == YAML_MAPPING_START_EVENT) ++depth_;
    if (event_.type == YAML_SEQUENCE_END_EVENT || event_.type == YAML_MAPPING_END_EVENT) --depth_;
    return depth_ <= kMaxNesting;
  }

  Value error() const { return error_at(parser_.context_mark, parser_.problem); }
  Value error_at(const yaml_mark_t& mark, const char* problem) const {
    return Array::of(number(mark.line + 1), number(mark.column + 1), number(parser_.problem_offset),
                     text_or_nil(problem), text_or_nil(parser_.context));
  }

  void report(Value handler) const {
    const auto& data = event_.data;
    switch (event_.type) {
      case YAML_STREAM_START_EVENT: call(handler, "start_stream"_sym, number(data.stream_start.encoding)); break;
      case YAML_STREAM_END_EVENT: call(handler, "end_stream"_sym); break;
      case YAML_DOCUMENT_START_EVENT: report_document(handler); break;
      case YAML_DOCUMENT_END_EVENT:
        call(handler, "end_document"_sym, Value::boolean(data.document_end.implicit));
        break;
      case YAML_ALIAS_EVENT: call(handler, "alias"_sym, text_or_nil(data.alias.anchor)); break;
      case YAML_SCALAR_EVENT: report_scalar(handler); break;
      case YAML_SEQUENCE_START_EVENT: report_start(handler, "start_sequence"_sym, data.sequence_start); break;
      case YAML_SEQUENCE_END_EVENT: call(handler, "end_sequence"_sym); break;
      case YAML_MAPPING_START_EVENT: report_start(handler, "start_mapping"_sym, data.mapping_start); break;
      case YAML_MAPPING_END_EVENT: call(handler, "end_mapping"_sym); break;
      case YAML_NO_EVENT: call(handler, "empty"_sym); break;
    }
  }

  void report_document(Value handler) const {
    const auto& document = event_.data.document_start;
    const yaml_version_directive_t* declared = document.version_directive;
    Array& version = declared != nullptr ? Array::of(number(declared->major), number(declared->minor)) : Array::make();
    Array& tags = Array::make();
    for (const yaml_tag_directive_t& tag : std::span(document.tag_directives.start, document.tag_directives.end)) {
      tags.push(Array::of(text_or_nil(tag.handle), text_or_nil(tag.prefix)));
    }
    call(handler, "start_document"_sym, version, tags, Value::boolean(document.implicit));
  }

  void report_scalar(Value handler) const {
    const auto& scalar = event_.data.scalar;
    call(handler, "scalar"_sym, text_of(scalar.value, scalar.length), text_or_nil(scalar.anchor),
         text_or_nil(scalar.tag), Value::boolean(scalar.plain_implicit), Value::boolean(scalar.quoted_implicit),
         number(scalar.style));
  }

  static void report_start(Value handler, Symbol name, const auto& start) {
    call(handler, name, text_or_nil(start.anchor), text_or_nil(start.tag), Value::boolean(start.implicit),
         number(start.style));
  }

  yaml_parser_t parser_ = {};
  yaml_event_t event_ = {};
  Value source_;  // A String that nothing else changes, or anything with a `read` method.
  size_t position_ = 0;
  long depth_ = 0;
  bool unwinding_ = false;
};

Value make_parser(Value source, int encoding) {
  constexpr size_t kBufferBytes = 64 << 10;
  heap::note_external_growth(kBufferBytes);
  return make_internal<Parser>(source.is<String>() ? source.as<String>().copy() : source, encoding);
}

}  // namespace

void define_parser() {
  define_primitive("yaml_parser", make_parser);
  define_primitive("yaml_parse", Parser::run);
  define_primitive("yaml_mark", Parser::mark);
}

}  // namespace rvm::psych
