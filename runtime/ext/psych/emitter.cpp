// Turns events into YAML. Each function gives the text that is ready, if there is any.
#include <yaml.h>

#include <deque>
#include <vector>

#include "runtime/core/encoding/encoding.h"
#include "runtime/core/encoding/transcoding.h"
#include "runtime/ext/psych/psych.h"
#include "runtime/interp/native.h"
#include "runtime/object/array.h"

namespace rvm::psych {
namespace {

class Emitter : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "YAML emitter";

  Emitter() {
    yaml_emitter_initialize(&state);
    yaml_emitter_set_unicode(&state, 1);
    yaml_emitter_set_indent(&state, 2);
    yaml_emitter_set_output(&state, collect, this);
  }
  ~Emitter() { yaml_emitter_delete(&state); }

  // `initialise` is one of libyaml's functions that fill in an event.
  template <class... Parameters, class... Details>
  String* emit(int (*initialise)(yaml_event_t*, Parameters...), Details... details) {
    yaml_event_t event;
    if (initialise(&event, static_cast<Parameters>(details)...) == 0) {
      raise_error(classes.ArgumentError, "invalid byte sequence in UTF-8");
    }
    if (yaml_emitter_emit(&state, &event) == 0) raise_error(classes.RuntimeError, "{}", state.problem);
    return ready_.empty() ? nullptr : &String::make(std::exchange(ready_, {}));
  }

  yaml_emitter_t state = {};

 private:
  static int collect(void* context, unsigned char* bytes, size_t count) {
    static_cast<Emitter*>(context)->ready_.append(reinterpret_cast<const char*>(bytes), count);
    return 1;
  }

  std::string ready_;
};

// A String in UTF-8 with a terminator, or null for nil.
class Text {
 public:
  explicit Text(Value value) : absent_(value.is_nil()) {
    if (absent_) return;
    auto& string = native::expect<String>(value);
    const String* converted = is_ascii_only(string) ? nullptr : try_transcode(string, EncodingId::Utf8);
    bytes_ = (converted != nullptr ? *converted : string).view();
  }

  yaml_char_t* get() { return absent_ ? nullptr : reinterpret_cast<yaml_char_t*>(bytes_.data()); }
  size_t size() const { return bytes_.size(); }

 private:
  bool absent_;
  std::string bytes_;
};

String* start_document(Emitter& self, Value version, Value tags, bool implicit) {
  const auto& numbers = native::expect<Array>(version);
  yaml_version_directive_t directive = {};
  if (!numbers.empty()) directive = {to_int32(numbers.at(0)), to_int32(numbers.at(1))};
  std::deque<Text> texts;
  std::vector<yaml_tag_directive_t> directives;
  for (long index = 0; tags.truthy() && index < native::expect<Array>(tags).size(); ++index) {
    const auto& pair = native::expect<Array>(tags.as<Array>()[index]);
    if (pair.size() < 2) raise_error(classes.RuntimeError, "tag tuple must be of length 2");
    directives.push_back(
        {texts.emplace_back(to_string(pair.at(0))).get(), texts.emplace_back(to_string(pair.at(1))).get()});
  }
  return self.emit(yaml_document_start_event_initialize, numbers.empty() ? nullptr : &directive, directives.data(),
                   directives.data() + directives.size(), implicit);
}

String* scalar(Emitter& self, Value content, Value anchor, Value tag, bool plain, bool quoted, int style) {
  Text text(native::expect<String>(content));
  return self.emit(yaml_scalar_event_initialize, Text(anchor).get(), Text(tag).get(), text.get(), text.size(), plain,
                   quoted, style);
}

template <auto kInitialise>
String* start_collection(Emitter& self, Value anchor, Value tag, bool implicit, int style) {
  return self.emit(kInitialise, Text(anchor).get(), Text(tag).get(), implicit, style);
}

template <auto kInitialise>
String* finish(Emitter& self) {
  return self.emit(kInitialise);
}

Value make_emitter() {
  constexpr size_t kBufferBytes = 48 << 10;
  heap::note_external_growth(kBufferBytes);
  return make_internal<Emitter>();
}

void define_settings() {
  define_primitive("yaml_indentation", [](Emitter& self, std::optional<int> wanted) {
    if (wanted) yaml_emitter_set_indent(&self.state, *wanted);
    return self.state.best_indent;
  });
  define_primitive("yaml_line_width", [](Emitter& self, std::optional<int> wanted) {
    if (wanted) yaml_emitter_set_width(&self.state, *wanted);
    return self.state.best_width;
  });
  define_primitive("yaml_canonical", [](Emitter& self, std::optional<Value> wanted) {
    if (wanted) yaml_emitter_set_canonical(&self.state, wanted->is_true());
    return self.state.canonical != 0;
  });
}

}  // namespace

void define_emitter() {
  define_settings();
  define_primitive("yaml_emitter", make_emitter);
  define_primitive("yaml_start_stream",
                   [](Emitter& self, int encoding) { return self.emit(yaml_stream_start_event_initialize, encoding); });
  define_primitive("yaml_end_stream", finish<yaml_stream_end_event_initialize>);
  define_primitive("yaml_start_document", start_document);
  define_primitive("yaml_end_document", [](Emitter& self, bool implicit) {
    return self.emit(yaml_document_end_event_initialize, implicit);
  });
  define_primitive("yaml_scalar", scalar);
  define_primitive("yaml_alias", [](Emitter& self, Value anchor) {
    return self.emit(yaml_alias_event_initialize, Text(native::expect<String>(anchor)).get());
  });
  define_primitive("yaml_start_sequence", start_collection<yaml_sequence_start_event_initialize>);
  define_primitive("yaml_end_sequence", finish<yaml_sequence_end_event_initialize>);
  define_primitive("yaml_start_mapping", start_collection<yaml_mapping_start_event_initialize>);
  define_primitive("yaml_end_mapping", finish<yaml_mapping_end_event_initialize>);
}

}  // namespace rvm::psych
