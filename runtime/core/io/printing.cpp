// Printing to anything that has `write`, and the standard streams.
#include <fcntl.h>
#include <unistd.h>

#include "runtime/core/collection/recursion.h"
#include "runtime/core/io/io_area.h"
#include "runtime/core/io/system.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/core/string/separators.h"
#include "runtime/core/string/string_methods.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/globals.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

GlobalCell* standard_output;
GlobalCell* standard_error;

String& newline() {
  static String* const text = [] {
    String& made = interned_string("\n", EncodingId::UsAscii);
    heap::pin(made);
    return &made;
  }();
  return *text;
}

void warn_of_outdated_write(Value output) {
  if (output == standard_error->value || !is_verbose()) return;
  const bool is_own = class_of(output).is_singleton();
  warn_deprecated(
      fmt::format("{}{}write is outdated interface", inspect(is_own ? output : class_of(output)), is_own ? '.' : '#'));
}

bool ends_with_newline(String& text) {
  if (min_character_length(text.encoding()) == 1) return text.view().ends_with('\n');
  return text.view().ends_with(encode_code_point('\n', text.encoding()));
}

void put_line(Value output, Value object) {
  if (Array* list = object.is<String>() || !object.is_heap() ? nullptr : try_to_array(object)) {
    const RecursionGuard guard("puts"_sym, object);
    if (guard.recursive()) return put_line(output, String::make("[...]"));
    for (long index = 0; index < list->size(); ++index) put_line(output, (*list)[index]);
    return;
  }
  String& text = stringify(object);
  const Value parts[] = {text, newline()};
  write_to(output, text.empty() ? Values(parts).last(1) : Values(parts).first(ends_with_newline(text) ? 1 : 2));
}

void put_lines(Value output, Values objects) {
  if (objects.empty()) write_to(output, {{Value(newline())}});
  for (const Value object : objects) put_line(output, object);
}

void print(Value output, Values objects) {
  if (objects.empty()) write_to(output, {{last_line()}});
  if (objects.size() > 1 && !separators.output_field.is_nil()) warn_deprecated("$, is set to non-nil value");
  for (size_t index = 0; index < objects.size(); ++index) {
    if (index > 0 && !separators.output_field.is_nil()) write_to(output, {{separators.output_field}});
    write_to(output, objects.subspan(index, 1));
  }
  if (!separators.output_record.is_nil()) write_to(output, {{separators.output_record}});
}

void print_formatted(Value output, Values arguments) {
  if (!arguments.empty()) write_to(output, {{Value(format_string(to_string(arguments[0]), arguments.subspan(1)))}});
}

Value put_character(Value output, Value character) {
  write_to(output, {{Value(character_to_put(character))}});
  return character;
}

Value append(Value output, Value object) {
  write_to(output, {{object}});
  return output;
}

Value p(Values objects) {
  for (const Value object : objects) {
    write_to(standard_output->value, {{Value(inspect_to_string(object)), Value(newline())}});
  }
  if (auto* io = standard_output->value.try_as<IO>()) io->flush();
  if (objects.empty()) return Value::nil();
  return objects.size() > 1 ? Array::from(objects) : objects[0];
}

void define_kernel_printing() {
  ClassBuilder kernel(classes.Kernel);
  kernel.private_method("puts", [](Value self, Values objects) {
    if (self != standard_output->value) return try_call(standard_output->value, "puts"_sym, {objects});
    put_lines(self, objects);
    return Value::nil();
  });
  kernel.singleton_function("puts",
                            [](Values objects) { return try_call(standard_output->value, "puts"_sym, {objects}); });
  kernel.module_function("putc", [](Value character) { return call(standard_output->value, "putc"_sym, character); });
  kernel.module_function("print", [](Values objects) { print(standard_output->value, objects); });
  kernel.module_function("printf", [](Values arguments) {
    const bool names_output = !arguments.empty() && !arguments[0].is<String>();
    print_formatted(names_output ? arguments[0] : standard_output->value, arguments.subspan(names_output ? 1 : 0));
  });
  kernel.module_function("p", p);
  kernel.method("display", [](Value self, std::optional<Value> output) {
    write_to(output.value_or(standard_output->value), {{self}});
  });
}

void set_output(GlobalCell& cell, Value output) {
  if (!responds_to(output, "write"_sym)) {
    raise_error(classes.TypeError, "{} must have write method, {} given", name_of(cell.name), class_name_of(output));
  }
  cell.value = output;
}

GlobalCell& define_standard_stream(int descriptor, const char* constant, const char* variable) {
  // Otherwise the next file to be opened would take the place of a closed one. Writing to it still fails.
  if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  auto& io = make<IO>(*classes.IO);
  io.attach(descriptor, descriptor == STDIN_FILENO, descriptor != STDIN_FILENO);
  io.sync = descriptor == STDERR_FILENO;
  io.path.set(io, String::make(fmt::format("<{}>", constant)));
  define_constant(*classes.Object, constant, io);
  GlobalCell& cell = global_cell(intern(variable));
  write_global(cell, io);
  if (io.writable) define_global(variable, nullptr, set_output);
  return cell;
}

}  // namespace

String& character_to_put(Value character) {
  if (auto* text = character.try_as<String>()) return substring(*text, *character_span(*text, 0, 1));
  const auto byte = static_cast<char>(to_long(character));
  return String::make({&byte, 1}, EncodingId::Binary);
}

void write_to(Value output, Values strings) {
  Method* method = find_method(class_of(output), "write"_sym);
  if (method != nullptr && method->builtin && method->kind == MethodKind::Native && method->native.arity < 0) {
    return static_cast<void>(checked(method->native(output, {strings})));
  }
  if (strings.size() > 1 && method != nullptr) {
    if (arity_of(method) != 1) return static_cast<void>(checked(try_invoke(*method, output, {strings})));
    warn_of_outdated_write(output);
  }
  for (const Value string : strings) call(output, "write"_sym, string);
}

// These need only `write`, so StringIO and ARGF have them too.
void define_printing(ClassBuilder& output) {
  output.method("<<", append);
  output.method("puts", put_lines);
  output.method("print", print);
  output.method("printf", print_formatted);
  output.method("putc", put_character);
}

void define_standard_streams() {
  define_standard_stream(STDIN_FILENO, "STDIN", "$stdin");
  standard_output = &define_standard_stream(STDOUT_FILENO, "STDOUT", "$stdout");
  standard_error = &define_standard_stream(STDERR_FILENO, "STDERR", "$stderr");
  alias_global("$>"_sym, "$stdout"_sym);

  define_kernel_printing();
}

}  // namespace rvm
