// The RTL of one Code, linked to its literals and caches.
//
// In an application, waiting for memory is most of the cost of running a method. So its entry, instructions, operands
// and sites lie together in one allocation, and nothing in that moves or changes size after linking.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "runtime/interp/code.h"
#include "runtime/interp/sites.h"

namespace rvm {

struct Body {
  // What is kept of rtl::Code.
  struct Rtl {
    struct StatementLine {
      uint32_t position;
      int32_t line;
    };

    std::span<Insn> instructions;
    std::span<int32_t> lines;
    std::span<StatementLine> statement_lines;  // In order.
    std::span<stack::Handler> handlers;
    std::vector<stack::CaseTable> case_tables;
    uint32_t register_count = 0;
  };

  struct Release {
    void operator()(char* storage) const;
  };

  Body(Code& code, const stack::Code& source);
  ~Body();
  void describe(Code& code) const;  // Fills the entry.
  void trace(Tracer& tracer);
  void reset_caches();

  Insn* instructions() const { return rtl.instructions.data(); }
  uint32_t index_of(const Insn* instruction) const { return static_cast<uint32_t>(instruction - instructions()); }

  std::unique_ptr<char, Release> storage;
  Rtl rtl;
  std::span<Value> literals;
  std::span<Code*> blocks;     // By child; null until needed.
  std::span<Symbol> keywords;  // The names of the keyword parameters.
  std::span<CallSite> calls;
  std::span<ConstantSite> constants;
  std::vector<CaseTable> case_tables;
  std::vector<Value> once_values;  // Of `/#{x}/o` and `END {}`, by slot.
  bool was_captured = false;       // An activation has moved to the heap.
  bool has_set_specials = false;   // An activation has set $~ or $_.
  bool was_inspected = false;      // A callee has read the variables, block, $~ or $_ of an activation.
};

Value make_literal(const stack::Code& source, uint32_t index);

}  // namespace rvm
