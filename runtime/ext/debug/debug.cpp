// What the debug gem needs from a Ruby: the frames of the stack with their variables, and the lines of each piece of
// code.
#include <algorithm>

#include "runtime/core/boot.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/core/reflection/code_objects.h"
#include "runtime/core/reflection/stack_frames.h"
#include "runtime/heap/pages.h"
#include "runtime/interp/backtrace.h"

namespace rvm {
namespace {

CodeObject& object_for(Script& script, const stack::Code& source) {
  return make<CodeObject>(*classes.Object, script, source);
}

// [self, binding, code, owner] for each of caller_locations(0).
Array& describe_frames() {
  Array& frames = describe_stack(capture_backtrace());
  while (!frames.empty() && frames[0].as<Array>()[2].is_nil()) frames.drop_front(1);
  return frames;
}

// The top of each file and eval that may still run.
Array& live_scripts() {
  heap::collect(heap::Collection::Major);
  std::vector<Script*> scripts;
  heap::each_object(
      [](HeapObject& object, void* found) {
        auto* script = heap::is_marked(object) ? Value(object).try_as<Script>() : nullptr;
        if (script != nullptr && script->code && !script->core)
          static_cast<decltype(scripts)*>(found)->push_back(script);
      },
      &scripts);
  Array& objects = Array::make();
  for (Script* script : scripts) objects.push(object_for(*script, *script->code));
  return objects;
}

CodeObject* code_of_callable(Value callable) {
  const Code* code = nullptr;
  if (const auto* proc = callable.try_as<Proc>()) code = proc->code;
  if (const auto* object = callable.try_as<MethodObject>(); object && object->method) code = object->method->code;
  return code != nullptr && !code->is_core() ? &object_for(code->script(), code->source()) : nullptr;
}

Array& children_of(CodeObject& object) {
  Array& children = Array::make();
  for (const stack::Child& child : object.source->children) children.push(object_for(*object.script, child.get()));
  return children;
}

Array& statement_lines(const stack::Code& source) {
  Array& lines = Array::make();
  for (const stack::Instruction& instruction : source.instructions) {
    if (instruction.starts_statement) lines.push(Value::fixnum(instruction.line));
  }
  return lines;
}

// [type, name, path, real path, first line, last line, the lines of statements, locals, how many are parameters]
Array& describe_code(CodeObject& object) {
  constexpr std::string_view kTypes[] = {"top", "eval", "method", "block", "class", "class", "class"};
  const stack::Code& source = *object.source;
  const Script& script = *object.script;
  Array& locals = Array::make();
  for (const std::string& name : source.locals) locals.push(intern(name, script.encoding));
  const stack::Parameters& list = source.parameters;
  const size_t parameters = list.required + list.optional + list.post + list.keywords.size() +
                            std::ranges::count(std::array{list.rest, list.keyword_rest, list.block}, true);
  return Array::of(intern(kTypes[static_cast<size_t>(source.kind)]), String::make(source.name),
                   String::make(script.path),
                   script.absolute_path.empty() ? Value::nil() : Value(String::make(script.absolute_path)),
                   Value::fixnum(source.first_line), Value::fixnum(source.last_line), statement_lines(source), locals,
                   Value::fixnum(static_cast<long>(parameters)));
}

}  // namespace

void define_debug() {
  keep_frames_readable();
  define_primitive("describe_frames", describe_frames);
  define_primitive("describe_code", describe_code);
  define_primitive("code_identity", [](CodeObject& object) { return reinterpret_cast<long>(object.source); });
  define_primitive("code_children", children_of);
  define_primitive("code_of_callable", code_of_callable);
  define_primitive("live_scripts", live_scripts);
  load_embedded("ext/debug/sequences.rb");
  load_embedded("ext/debug/frames.rb");
}

}  // namespace rvm
