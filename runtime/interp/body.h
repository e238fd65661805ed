// The RTL of one Code, linked to its literals and caches.
//
// Instructions point into these vectors, so none but `once_values` and `literals` changes size after linking.
#pragma once

#include <vector>

#include "runtime/interp/code.h"
#include "runtime/interp/sites.h"

namespace rvm {

struct Body {
  explicit Body(Code& code);
  void trace(Tracer& tracer);
  void reset_caches();

  Insn* instructions() { return static_cast<Insn*>(rtl.instructions.data()); }
  uint32_t index_of(const Insn* instruction) const {
    return static_cast<uint32_t>(instruction - static_cast<const Insn*>(rtl.instructions.data()));
  }

  rtl::Code rtl;
  std::vector<Value> literals;
  std::vector<Value> once_values;       // Of `/#{x}/o` and `END {}`, by slot.
  std::vector<Code*> blocks;            // By child; null until needed.
  std::vector<Symbol> keywords;         // The names of the keyword parameters.
  std::vector<Symbol> passed_keywords;  // Those of all its calls, one after another.
  std::vector<CallSite> calls;
  std::vector<IvarSite> ivars;
  std::vector<ConstantSite> constants;
  std::vector<CaseTable> case_tables;
  bool was_captured = false;      // An activation has moved to the heap.
  bool has_set_specials = false;  // An activation has set $~ or $_.
  bool was_inspected = false;     // A callee has read the variables, block, $~ or $_ of an activation.
};

Value make_literal(const stack::Code& source, uint32_t index);

}  // namespace rvm
