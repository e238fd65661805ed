#include "runtime/core/profiling/call_tree.h"

#include <algorithm>

#include "runtime/core/library.h"
#include "runtime/core/profiling/machine_code.h"
#include "runtime/heap/pages.h"
#include "runtime/interp/backtrace.h"
#include "runtime/interp/jit_interface.h"

namespace rvm::profiling {
namespace {

// Nil unless there is such an object at that very address.
template <class T>
Value checked_object(uintptr_t address) {
  HeapObject* object = heap::find_object(address);
  return object != nullptr && reinterpret_cast<uintptr_t>(object) == address && Value(object).is<T>() ? Value(object)
                                                                                                      : Value();
}

bool is_extension(Value subject) { return subject.is<Method>() && !subject.as<Method>().builtin; }

bool is_core(Value subject) {
  return subject.is<Code>() ? subject.as<Code>().script().is_hidden : !is_extension(subject);
}

const CompiledSite* site_in(uintptr_t link) {
  return (link & RVM_SITE_TAG) == RVM_SITE_COMPILED ? reinterpret_cast<const CompiledSite*>(link & ~RVM_SITE_TAG)
                                                    : nullptr;
}

// Innermost first.
std::vector<Value> activations_in(const Sample& sample) {
  std::vector<Value> subjects;
  std::span<const uintptr_t> links = sample.links;
  if (const UnitMap::Location location = UnitMap::at(sample.address); location.unit != nullptr) {
    // A unit is not on the chain during its first and last instructions. A return address of another unit is stale.
    const bool is_linked = !links.empty() && UnitMap::owner_of(site_in(links[0])) == location.unit;
    if (is_linked || sample.is_in_unit) subjects.assign(location.place->begin(), location.place->end());
    if (is_linked) links = links.subspan(1);
  }
  for (const uintptr_t link : links) {
    if (const CompiledSite* site = site_in(link); site == nullptr) {
      const Value subject = (link & RVM_SITE_TAG) == RVM_SITE_NATIVE ? checked_object<Method>(link & ~RVM_SITE_TAG)
                                                                     : checked_object<Code>(link);
      if (!subject.is_nil()) subjects.push_back(subject);
    } else if (UnitMap::owner_of(site) != nullptr) {
      for (const CompiledSite::Position& position : site->positions) subjects.emplace_back(position.code);
    }
  }
  return subjects;
}

TimeKind kind_of(const Sample& sample, const std::vector<Value>& subjects) {
  if (sample.activity == Activity::Collecting) return TimeKind::Collector;
  if (sample.activity == Activity::Optimising) return TimeKind::Optimiser;
  if (sample.is_in_unit) return TimeKind::Compiled;
  if (subjects.empty() || is_core(subjects[0])) return TimeKind::Core;
  if (is_extension(subjects[0])) return TimeKind::Extension;
  return site_in(sample.links[0]) != nullptr ? TimeKind::Compiled : TimeKind::Interpreted;
}

Array& describe(Value subject) {
  Array& parts = Array::make();
  if (subject.is_nil()) return parts.push(String::make("(deeper calls)")), parts;
  const Code* code = subject.try_as<Code>();
  const bool has_source = code != nullptr && !is_core(subject);
  if (code != nullptr && !has_source && code->method() != nullptr) subject = code->method();
  parts.push(String::make(BacktraceFrame{.subject = subject}.label()));
  if (has_source) {
    parts.push(String::make(code->script().path));
    parts.push(Value::fixnum(std::max(code->outline().first_line, 1)));
  }
  return parts;
}

}  // namespace

void CallTree::add(const Sample& sample) {
  std::vector<Value> subjects = activations_in(sample);
  const TimeKind kind = kind_of(sample, subjects);
  std::ranges::reverse(subjects);
  uint32_t node = sample.is_cut_short ? child_of(0, Value::nil()) : 0;
  bool is_called_by_program = true;
  for (const Value subject : subjects) {
    if (is_called_by_program || !is_core(subject)) node = child_of(node, subject);
    is_called_by_program = !is_core(subject) && !is_extension(subject);
  }
  Time& time = times_[{node, kind}];
  ++time.samples;
  time.nanoseconds += sample.nanoseconds;
}

uint32_t CallTree::child_of(uint32_t parent, Value subject) {
  const auto [known, is_new_subject] = subject_indexes_.try_emplace(subject.bits(), subjects_.size());
  if (is_new_subject) subjects_.push_back(subject);
  const auto [child, is_new_node] = children_.try_emplace(uint64_t{parent} << 32 | known->second, nodes_.size());
  if (is_new_node) nodes_.push_back({parent, known->second});
  return child->second;
}

CallTree::Summary CallTree::summarise() const {
  Array& methods = Array::make();
  for (const Value subject : subjects_) methods.push(describe(subject));
  Array& stacks = Array::make();
  for (const auto& [key, time] : times_) {
    std::vector<Value> chain;
    for (uint32_t node = key.first; node != 0; node = nodes_[node].parent)
      chain.push_back(Value::fixnum(nodes_[node].subject));
    std::ranges::reverse(chain);
    const Value parts[] = {Array::from(chain), Value::fixnum(static_cast<long>(key.second)),
                           Value::fixnum(time.samples), Value::real(static_cast<double>(time.nanoseconds) / 1e9)};
    stacks.push(Array::from(parts));
  }
  return {methods, stacks};
}

}  // namespace rvm::profiling
