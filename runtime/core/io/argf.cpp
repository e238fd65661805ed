// The native half of ARGF: which file it is reading, and reading lines and characters across the files.
#include <functional>

#include "runtime/core/io/io_lines.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/core/library.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

using OptionalValue = std::optional<Value>;

Value standard_input() { return global_cell("$stdin"_sym).value; }

struct InputFiles : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "ARGF";
  enum class State : uint8_t { Unopened, StandardInput, File, Finished };

  void trace(Tracer& tracer) const { tracer.mark({{paths, file, name, backup_suffix, output, encodings}}); }

  bool has_paths() const { return !paths.get().is_nil() && !paths.get().as<Array>().empty(); }
  bool is_open();      // Opens the next file if need be.
  bool finish_file();  // False for standard input, after which nothing follows.
  void open_next();
  void set_line_number(long number) {
    line_number = number;
    if (counts_globally) set_last_line_number(number);
  }

  State state = State::Unopened;
  bool binary = false;
  bool counts_globally = false;
  long line_number = 0;
  Field paths;
  Field file;
  Field name;
  Field backup_suffix;  // Set if files are edited in place.
  Field output;         // What takes the place of the file that is being edited.
  Field encodings;      // Nil, or [external, internal].
};

bool InputFiles::is_open() {
  if (state == State::File) return true;
  while (state != State::File && has_paths()) open_next();
  if (state == State::File || state == State::Finished) return state == State::File;
  if (state == State::Unopened && !backup_suffix.get().is_nil()) warn("Can't do inplace edit for stdio");
  file.set(*this, standard_input());
  state = State::StandardInput;
  return true;
}

void InputFiles::open_next() {
  state = State::Finished;
  String& path = to_path(call(paths, "shift"_sym));
  name.set(*this, path);
  file.set(*this, path.view() == "-" ? standard_input()
                                     : open_path(make<IO>(*classes.File), path, {Value::nil(), Value::nil(), {}}));
  if (!backup_suffix.get().is_nil()) {
    output.set(*this, call(internal_module("InPlaceEditing"_sym), "start"_sym, file, path, backup_suffix));
    if (output.get().is_nil()) return;
  }
  if (binary) call(file, "binmode"_sym);
  if (!encodings.get().is_nil()) checked(try_call(file, "set_encoding"_sym, {encodings.get().as<Array>().values()}));
  state = State::File;
}

bool InputFiles::finish_file() {
  if (state != State::File) return false;
  state = State::Finished;
  if (file.get() != standard_input()) call(file, "close"_sym);
  if (auto* edited = output.get().try_as<IO>()) edited->flush();
  output.set(*this, Value::nil());
  return true;
}

// Tries one file after another until the reader gives something.
template <class Reader>
Value read_across(InputFiles& self, const Reader& reader) {
  while (self.is_open()) {
    const Value result = reader(self.file.get());
    if (!result.is_nil() || !self.finish_file()) return result;
  }
  return Value::nil();
}

Value read_by(InputFiles& self, Symbol method) {
  return read_across(self, [&](Value file) { return call(file, method); });
}

// Standard input may be anything that has `gets`.
Value ask_for_line(Value file, Value separator, long limit, bool chomp) {
  const bool is_usual = separator.is<String>() && separator.as<String>().view() == "\n";
  Array& arguments = Array::make();
  if (!is_usual) arguments.push(separator);
  if (limit >= 0) arguments.push(Value::integer(limit));
  if (chomp) {
    arguments.push(Hash::make());
    arguments.at(-1).as<Hash>().store("chomp"_sym, Value::boolean(true));
  }
  return checked(try_call(file, "gets"_sym, {arguments.values(), chomp}));
}

Value next_line(InputFiles& self, Value separator, long limit, bool chomp) {
  const Value line = read_across(self, [&](Value file) {
    const bool is_plain = file.is<IO>() && (&class_of(file) == classes.File || &class_of(file) == classes.IO);
    return is_plain ? Value::or_nil(read_line(file.as<IO>(), separator, limit, chomp))
                    : ask_for_line(file, separator, limit, chomp);
  });
  if (!line.is_nil()) self.set_line_number(self.line_number + 1);
  return line;
}

Value gets(InputFiles& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  const LineRequest request = parse_line_request(first, second);
  const Value line = next_line(self, request.separator, request.limit, option(keywords, "chomp"_sym).truthy());
  set_last_line(line);
  return line;
}

Array& readlines(InputFiles& self, OptionalValue first, OptionalValue second, Keywords keywords) {
  const LineRequest request = parse_line_request(first, second);
  if (request.limit == 0) raise_error(classes.ArgumentError, "invalid limit: 0 for readlines");
  const bool chomp = option(keywords, "chomp"_sym).truthy();
  Array& lines = Array::make();
  for (Value line; !(line = next_line(self, request.separator, request.limit, chomp)).is_nil();) lines.push(line);
  return lines;
}

Value demanded(Value result) {
  if (result.is_nil()) raise_end_of_file();
  return result;
}

Value current_file(InputFiles& self) {
  self.is_open();
  return self.file;
}

Value stream_for(InputFiles& self, std::string_view purpose) {
  if (!self.is_open()) raise_error(classes.ArgumentError, "no stream{}", purpose);
  return self.file;
}

void initialise_copy(InputFiles& self, InputFiles& original) {
  for (const auto field : {&InputFiles::file, &InputFiles::name, &InputFiles::backup_suffix, &InputFiles::encodings}) {
    (self.*field).set(self, original.*field);
  }
  self.paths.set(self, original.has_paths() ? Array::from(original.paths.get().as<Array>().values()) : Array::make());
  self.state = original.state;
  self.binary = original.binary;
  self.line_number = original.line_number;
}

Value rewind(InputFiles& self) {
  const Value file = stream_for(self, " to rewind");
  self.line_number -= to_long(call(file, "lineno"_sym));
  return call(file, "rewind"_sym);
}

InputFiles& close(InputFiles& self) {
  self.is_open();
  self.finish_file();
  if (!self.has_paths()) self.set_line_number(0);
  return self;
}

InputFiles& binmode(InputFiles& self) {
  self.binary = true;
  self.encodings.set(self, Array::of(encoding_object(EncodingId::Binary), Value::nil()));
  if (self.state == InputFiles::State::File) call(self.file, "binmode"_sym);
  return self;
}

InputFiles& choose_encoding(InputFiles& self, const Arguments& arguments) {
  const Value file = stream_for(self, " to set encoding");
  checked(try_call(file, "set_encoding"_sym, arguments));
  self.encodings.set(self, Array::of(call(file, "external_encoding"_sym), call(file, "internal_encoding"_sym)));
  return self;
}

Value external_encoding(InputFiles& self) {
  const Value chosen = self.encodings.get().is_nil() ? Value::nil() : self.encodings.get().as<Array>()[0];
  return chosen.is_nil() ? encoding_object(default_external_encoding()) : chosen;
}

Value internal_encoding(InputFiles& self) {
  if (!self.encodings.get().is_nil()) return self.encodings.get().as<Array>()[1];
  const auto usual = self.file.get().is_nil() ? default_external_encoding() : default_internal_encoding();
  return usual ? encoding_object(*usual) : Value::nil();
}

void define_reading(ClassBuilder& files) {
  files.method("gets", gets);
  files.method("readline", [](InputFiles& self, OptionalValue first, OptionalValue second, Keywords keywords) {
    return demanded(gets(self, first, second, keywords));
  });
  files.method("readlines", readlines);
  files.alias("to_a", "readlines");
  files.method("getc", [](InputFiles& self) { return read_by(self, "getc"_sym); });
  files.method("getbyte", [](InputFiles& self) { return read_by(self, "getbyte"_sym); });
  files.method("readchar", [](InputFiles& self) { return demanded(read_by(self, "getc"_sym)); });
  files.method("readbyte", [](InputFiles& self) { return demanded(read_by(self, "getbyte"_sym)); });
}

void define_methods(Module& klass) {
  ClassBuilder files(klass);
  files.allocator([](Module& target) { return Value(make<InputFiles>(target)); });
  files.private_method("initialize", [](InputFiles& self, Values paths) { self.paths.set(self, Array::from(paths)); });
  files.private_method("initialize_copy", initialise_copy);
  files.method("argv", [](InputFiles& self) { return self.paths.get(); });
  files.method("file", current_file);
  files.method("filename", [](InputFiles& self) -> Value {
    self.is_open();
    return self.name.get().is_nil() ? String::make("-") : self.name.get();
  });
  files.alias("path", "filename");
  files.method("lineno", [](InputFiles& self) { return self.line_number; });
  files.method("lineno=", [](InputFiles& self, long number) { return self.set_line_number(number), number; });
  files.method("rewind", rewind);
  files.method("skip", [](InputFiles& self) -> InputFiles& { return self.finish_file(), self; });
  files.method("close", close);
  files.method("binmode", binmode);
  files.method("binmode?", [](InputFiles& self) { return self.binary; });
  files.method("set_encoding", choose_encoding);
  files.method("external_encoding", external_encoding);
  files.method("internal_encoding", internal_encoding);
  files.method("inplace_mode", [](InputFiles& self) { return self.backup_suffix.get(); });
  define_reading(files);
  define_printing(files);
}

}  // namespace

Value argf() { return get_constant(*classes.Object, "ARGF"_sym); }

void define_argf() {
  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("gets", [](const Arguments& given) { return try_call(argf(), "gets"_sym, given); });
  kernel.module_function("readline", [](const Arguments& given) { return try_call(argf(), "readline"_sym, given); });
  kernel.module_function("readlines", [](const Arguments& given) { return try_call(argf(), "readlines"_sym, given); });

  define_primitive("define_argf", define_methods);
  define_primitive("argf_become_global", [](InputFiles& self, Array& paths) {
    self.paths.set(self, paths);
    self.counts_globally = true;
  });
  define_primitive("argf_open?", [](InputFiles& self) { return self.is_open(); });
  define_primitive("argf_finish_file", [](InputFiles& self) { return self.finish_file(); });
  define_primitive("argf_stream", [](InputFiles& self, String& purpose) { return stream_for(self, purpose.view()); });
  define_primitive("argf_output", [](InputFiles& self) { return self.is_open() ? self.output.get() : Value::nil(); });
  define_primitive("argf_set_backup_suffix",
                   [](InputFiles& self, Value suffix) { self.backup_suffix.set(self, suffix); });
  define_primitive("argf_read", read_by);
  define_primitive("argf_read_line", next_line);
}

}  // namespace rvm
