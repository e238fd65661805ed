// The counters of Coverage. They are primitives in the measured code, so compiled code counts as the interpreter does.
//
// A counter is never used for anything else, since the code that has it may outlive the measurement.
#include <unordered_map>

#include "runtime/core/library.h"
#include "runtime/core/loading/scripts.h"
#include "runtime/interp/activations.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

struct Counter {
  long count = 0;
  bool was_passed = false;  // Clearing leaves this, for one-shot lines.
};

struct Counts {
  bool is_running = false;
  stack::CoveragePlan wanted;
  std::vector<Counter> counters;
  std::vector<long> first_passages;
  std::unordered_map<const stack::Code*, stack::Area> bodies;
  std::unordered_map<Method*, long> calls;
  Value kept;  // An Array of the Scripts and Methods that the two tables point into.
};

Counts& counts = *new Counts;

void count_passage(long index) {
  if (!counts.is_running) return;
  Counter& counter = counts.counters[index];
  ++counter.count;
  if (!std::exchange(counter.was_passed, true)) counts.first_passages.push_back(index);
}

void count_call() {
  if (!counts.is_running) return;
  const Code& code = *current_activation().code;
  Method* method = code.method();
  if (method == nullptr || (code.source().kind == stack::CodeKind::Block && method->code != &code)) return;
  const auto [entry, is_new] = counts.calls.try_emplace(method, 0);
  if (is_new) counts.kept.as<Array>().push(method);
  ++entry->second;
}

Array& with_area(Array& list, stack::Area area) {
  for (const int number : {area.first_line, area.first_column, area.last_line, area.last_column}) {
    list.push(Value::fixnum(number));
  }
  return list;
}

// [line, counter] for each line that has a statement.
Array& lines_of(const stack::CoveragePlan& plan) {
  Array& lines = Array::make();
  for (const auto& [line, counter] : plan.lines) lines.push(Array::of(Value::fixnum(line), Value::fixnum(counter)));
  return lines;
}

// [arms, kind, *area] for each branch, where an arm is [counter, kind, *area].
Array& branches_of(const stack::CoveragePlan& plan) {
  Array& branches = Array::make();
  for (const stack::CoveragePlan::Branch& branch : plan.branches) {
    Array& arms = Array::make();
    for (const stack::CoveragePlan::Arm& arm : branch.arms) {
      arms.push(with_area(Array::of(Value::fixnum(arm.counter), intern(arm.kind)), arm.area));
    }
    branches.push(with_area(Array::of(arms, intern(branch.kind)), branch.area));
  }
  return branches;
}

stack::CoveragePlan make_plan() {
  stack::CoveragePlan plan = counts.wanted;
  plan.next_counter = counts.counters.size();
  return plan;
}

void record(Script& script, const stack::CoveragePlan& plan, int last_line) {
  counts.counters.resize(plan.next_counter);
  if (!plan.bodies.empty()) counts.kept.as<Array>().push(script);
  for (const stack::CoveragePlan::Body& body : plan.bodies) counts.bodies.emplace(body.code, body.area);
  call(internal_module("Measurement"_sym), "add"_sym, String::make(script.path),
       Value::boolean(script.code->kind == stack::CodeKind::Eval), Value::fixnum(last_line), lines_of(plan),
       branches_of(plan));
}

void set_up(bool lines, bool branches, bool methods, bool evals) {
  counts.wanted = {.counts_lines = lines, .counts_branches = branches, .counts_calls = methods};
  counts.kept = Array::make();
  coverage_hooks = {evals, make_plan, record};
}

void clear() {
  for (Counter& counter : counts.counters) counter.count = 0;
  for (auto& [method, count] : counts.calls) count = 0;
  counts.first_passages.clear();
}

void finish() {
  coverage_hooks = {};
  counts.is_running = false;
  counts.first_passages.clear();
  counts.bodies.clear();
  counts.calls.clear();
  counts.kept = Value::nil();
}

// [path, count, owner, name, *area] for the measured methods of these modules, and for any that have been called.
// A method may have several rows.
Array& method_counts(Array& modules) {
  Array& rows = Array::make();
  const auto add = [&](const Method& method, long count) {
    if (method.code == nullptr || method.code->is_core()) return;
    const auto body = counts.bodies.find(&method.code->source());
    if (body == counts.bodies.end()) return;
    // An alias of a module's method counts for that module.
    const bool is_borrowed = method.original_owner != nullptr && !is_kind_of(method.original_owner, *classes.Class);
    Module* owner = is_borrowed ? method.original_owner : method.owner;
    const Value path = String::make(method.code->script().path);
    rows.push(with_area(Array::of(path, Value::integer(count), owner, method.original_name), body->second));
  };
  for (const Value module : modules.values()) {
    for (const auto& entry : module.as<Module>().methods()) add(*entry.value, 0);
  }
  for (const auto& [method, count] : counts.calls) add(*method, count);
  return rows;
}

Array& first_passages() {
  Array& list = Array::make();
  for (const long counter : counts.first_passages) list.push(Value::fixnum(counter));
  return list;
}

Array& lines_with_statements(String& source, String& path) {
  stack::CoveragePlan plan{.counts_lines = true};
  stack::CompileOptions options;
  options.path = path.view();
  options.coverage = &plan;
  const stack::Compilation compilation = compile_quietly(source.view(), options);
  if (!compilation.code) raise_error(classes.SyntaxError, "{}", compilation.error);
  return lines_of(plan);
}

}  // namespace

void define_coverage() {
  heap::add_root(&counts.kept);
  define_primitive("count_passage", count_passage);
  define_primitive("count_call", count_call);
  define_primitive("coverage_set_up", set_up);
  define_primitive("coverage_switch", [](bool on) { counts.is_running = on; });
  define_primitive("coverage_clear", clear);
  define_primitive("coverage_finish", finish);
  define_primitive("coverage_count", [](long counter) { return counts.counters[counter].count; });
  define_primitive("coverage_first_passages", first_passages);
  define_primitive("coverage_method_counts", method_counts);
  define_primitive("lines_with_statements", lines_with_statements);
}

}  // namespace rvm
