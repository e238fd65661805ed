// Resetting inline caches when a lookup changes.
#include "runtime/interp/sites.h"

#include <deque>

#include "runtime/interp/basic_operators.h"
#include "runtime/interp/code.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

// By symbol id. A deque keeps the heads where they are as it grows.
using Lists = std::deque<Dependent*>;
Lists& method_dependents = *new Lists;
Lists& constant_dependents = *new Lists;

constexpr ShapeId kSeveralShapes = UINT32_MAX;
std::vector<ShapeId> symbol_block_receivers;  // By symbol id.

void reset_list(Lists& lists, uint32_t id) {
  while (id < lists.size() && lists[id] != nullptr) lists[id]->reset();
}

void tell_jit(Assumption::Kind kind, uint32_t subject) {
  if (active_jit != nullptr) active_jit->assumption_broken({kind, subject});
}

}  // namespace

Jit* active_jit = nullptr;

void Dependent::depend_on(Symbol looked_up) {
  if (link_ != nullptr) return;
  Lists& lists = kind_ == Kind::Constant ? constant_dependents : method_dependents;
  if (looked_up.id >= lists.size()) lists.resize(looked_up.id + 1);
  link_ = &lists[looked_up.id];
  next_ = std::exchange(*link_, this);
  if (next_ != nullptr) next_->link_ = &next_;
}

void Dependent::unlist() {
  if (link_ == nullptr) return;
  *link_ = next_;
  if (next_ != nullptr) next_->link_ = link_;
  link_ = nullptr;
}

void Dependent::reset() {
  unlist();
  if (instruction == nullptr) return;
  instruction->opcode = instruction->origin();
  if (kind_ == Kind::Call) {
    auto& site = static_cast<CallSite&>(*this);
    for (CallTarget& target : site.seen()) target = {.shape = target.shape, .entry = nullptr};
    site.first = site.targets[0];
    site.is_specialised = false;
    site.table_key = 0;
  } else if (kind_ == Kind::Constant) {
    static_cast<ConstantSite*>(this)->value = Value::unset();
  } else {
    static_cast<CaseTable*>(this)->checked = false;
  }
}

bool CaseTable::is_usable() {
  if (checked) return true;
  for (Module* klass : {classes.Integer, classes.Symbol, classes.String}) {
    const Method* method = find_method_from(*owner, *klass, "==="_sym);
    if (method == nullptr || !method->builtin) return false;
  }
  depend_on("==="_sym);
  return checked = true;
}

CaseTable::Arm* CaseTable::find(Value subject) {
  if (!is_usable()) return nullptr;
  if (!subject.is_heap() && !subject.is_flonum()) {
    const auto found = immediates.find(subject.bits());
    return found == immediates.end() ? &otherwise : &found->second;
  }
  const auto* string = subject.try_as<String>();
  if (string == nullptr || has_other_strings || !is_basic(string->encoding())) return nullptr;
  saw_string = true;
  const auto found = strings.find(string->view());
  return found == strings.end() ? &otherwise : &found->second;
}

void note_receiver_of_symbol_block(Symbol name, ShapeId shape) {
  if (name.id >= symbol_block_receivers.size()) symbol_block_receivers.resize(name.id + 1, RVM_SHAPE_INTERNAL);
  ShapeId& seen = symbol_block_receivers[name.id];
  seen = seen == RVM_SHAPE_INTERNAL || seen == shape ? shape : kSeveralShapes;
}

ShapeId only_receiver_of_symbol_block(Symbol name) {
  const bool is_known = name.id < symbol_block_receivers.size() && symbol_block_receivers[name.id] != kSeveralShapes;
  return is_known ? symbol_block_receivers[name.id] : ShapeId{RVM_SHAPE_INTERNAL};
}

void method_changed(Symbol name) {
  note_operator_change(name);
  forget_cached_lookups(name);
  reset_list(method_dependents, name.id);
  tell_jit(Assumption::Kind::Method, name.id);
  // The caches of these look through to the method that they call.
  if (name == "=="_sym) {
    for (const Symbol caller : {"!="_sym, "==="_sym}) {
      forget_cached_lookups(caller);
      reset_list(method_dependents, caller.id);
    }
  } else if (name == "initialize"_sym) {
    reset_list(method_dependents, "new"_sym.id);
  }
}

void constant_changed(Symbol name) {
  reset_list(constant_dependents, name.id);
  tell_jit(Assumption::Kind::Constant, name.id);
}

void ancestors_changed() {
  forget_cached_lookups();
  for (Lists* lists : {&method_dependents, &constant_dependents}) {
    for (uint32_t id = 0; id < lists->size(); ++id) reset_list(*lists, id);
  }
  tell_jit(Assumption::Kind::Ancestors, 0);
}

void global_hooks_changed(GlobalCell& cell) { tell_jit(Assumption::Kind::PlainGlobal, cell.name.id); }

}  // namespace rvm
