// Writing to an IO, printing to anything that has `write`, and the standard streams.
#include <fcntl.h>
#include <unistd.h>

#include <csignal>

#include "runtime/core/collection/recursion.h"
#include "runtime/core/concurrency/scheduler.h"
#include "runtime/core/system/system.h"
#include "runtime/core/text/separators.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/globals.h"
#include "runtime/object/hash.h"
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

String& encoded_for(IO& io, Value object) {
  String& text = object.is<String>() ? object.as<String>() : stringify(object);
  const bool recodes = io.external && io.external != EncodingId::Binary && io.external != text.encoding() &&
                       !(is_ascii_compatible(*io.external) && is_ascii_only(text));
  if (!recodes && io.conversion.is_nil()) return text;
  Hash& options = io.conversion.is_nil() ? Hash::make() : io.conversion.as<Array>()[1].as<Hash>().copy();
  const Value arguments[] = {encoding_object(recodes ? io.read_encoding() : text.encoding()), options};
  const Value result =
      checked(try_call(text, "encode"_sym, {Values(arguments, options.empty() ? 1 : 2), !options.empty()}));
  // Only the first piece of text gets a byte order mark.
  if (io.awaits_byte_order() && !text.empty()) io.byte_order = io.external == kUtf16 ? kUtf16Be : kUtf32Be;
  return result.as<String>();
}

long write(IO& self, Values objects) {
  IO& target = self.writer.is_nil() ? self : self.writer.as<IO>();
  long total = 0;
  for (const Value object : objects) {
    String& text = encoded_for(target, object);
    if (text.empty()) continue;
    target.for_writing().write(text.view());
    total += text.byte_count();
  }
  if (total > 0) target.finish_write();
  return total;
}

long syswrite(IO& self, Value object) {
  String& text = stringify(object).copy();
  IO& target = self.for_writing();
  if (target.has_output()) warn("syswrite for buffered IO");
  return target.retry(POLLOUT, "rb_io_syswrite",
                      [&](int file) { return ::write(file, text.view().data(), text.byte_count()); });
}

long write_at(IO& self, Value object, long offset) {
  String& text = stringify(object).copy();
  return self.for_writing().retry(
      POLLOUT, "rb_io_pwrite", [&](int file) { return pwrite(file, text.view().data(), text.byte_count(), offset); });
}

// Nil if it would block.
std::optional<long> write_without_blocking(IO& self, Value object) {
  String& text = stringify(object);
  IO& target = self.for_writing();
  target.flush();
  fcntl(target.descriptor, F_SETFL, fcntl(target.descriptor, F_GETFL) | O_NONBLOCK);
  const long count = ::write(target.descriptor, text.view().data(), text.byte_count());
  if (count < 0 && errno != EAGAIN) target.fail(errno, "io_write_nonblock");
  return count < 0 ? std::nullopt : std::optional(count);
}

bool ends_with_newline(String& text) {
  if (min_character_length(text.encoding()) == 1) return text.view().ends_with('\n');
  return text.view().ends_with(encode_code_point('\n', text.encoding()));
}

void put_line(Value output, Value object) {
  if (Array* list = object.is<String>() || !object.is_heap() ? nullptr : try_to_array(object)) {
    const RecursionGuard guard("puts"_sym, *list);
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
  auto* text = character.try_as<String>();
  const char byte = text != nullptr ? '\0' : static_cast<char>(to_long(character));
  write_to(output, {{Value(text != nullptr ? substring(*text, *character_span(*text, 0, 1))
                                           : String::make({&byte, 1}, EncodingId::Binary))}});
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
  set_ivar(io, "@__path"_sym, String::make(fmt::format("<{}>", constant)));
  define_constant(*classes.Object, constant, io);
  GlobalCell& cell = global_cell(intern(variable));
  write_global(cell, io);
  if (io.writable) define_global(variable, nullptr, set_output);
  return cell;
}

}  // namespace

void write_to(Value output, Values strings) {
  if (output.is<IO>() && has_builtin_method(output, "write"_sym)) {
    return static_cast<void>(write(output.as<IO>(), strings));
  }
  if (strings.size() > 1) {
    const Method* method = find_method(class_of(output), "write"_sym);
    const bool takes_several = method != nullptr && call(call(*method->owner, "instance_method"_sym, "write"_sym),
                                                         "arity"_sym) != Value::fixnum(1);
    if (takes_several) return static_cast<void>(checked(try_call(output, "write"_sym, {strings})));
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

void define_io_writing() {
  // A handler, unlike ignoring the signal, is not passed on to the programs that this one starts.
  signal(SIGPIPE, [](int) {});
  define_standard_stream(STDIN_FILENO, "STDIN", "$stdin");
  standard_output = &define_standard_stream(STDOUT_FILENO, "STDOUT", "$stdout");
  standard_error = &define_standard_stream(STDERR_FILENO, "STDERR", "$stderr");
  alias_global("$>"_sym, "$stdout"_sym);

  ClassBuilder io(classes.IO);
  io.method("write", write);
  io.method("syswrite", syswrite);
  io.method("pwrite", write_at);
  define_printing(io);
  define_kernel_printing();
  define_primitive("io_write_without_blocking", write_without_blocking);
  define_primitive("finish_all_output", finish_all_output);
  define_primitive("io_write_bytes", [](IO& self, String& bytes) {
    self.for_writing().write(bytes.view());
    self.for_writing().flush();
  });
  define_primitive("define_printing", [](Module& klass) {
    ClassBuilder output(klass);
    define_printing(output);
  });
}

}  // namespace rvm
