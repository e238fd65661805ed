#include "jit/builder/code_size.h"

#include <algorithm>

#include "jit/builder/code_facts.h"

namespace rvm::jit {
namespace {

using rtl::Opcode;

constexpr uint32_t kEnoughCounted = 1000;
constexpr uint32_t kMostVisits = 48;  // A nest of more methods and blocks counts as large.
// What the core library's methods call is for other callers too, and what they do for this one is little.
constexpr uint32_t kSizeOfCoreMethod = 8;

bool has_run(const Code* code) { return code != nullptr && code->existing_body() != nullptr; }

uint32_t executed_size(Code& code) {
  Body& body = code.body();
  std::vector<bool> reached(body.rtl.instructions.size() + 1);
  reached[0] = true;
  for (uint32_t position = 0; position < body.rtl.instructions.size(); ++position) {
    const Insn& insn = body.instructions()[position];
    if (!reached[position]) continue;
    if (rtl::format_of(insn.opcode).payload == rtl::PayloadKind::Counts) {
      const BranchCounts counts = insn.as<format::Branch>().counts;
      if (counts.taken != 0) reached[position + insn.b] = true;
      if (counts.skipped != 0) reached[position + 1] = true;
    } else if (insn.opcode == Opcode::CaseJump) {
      insn.as<format::Case>().table->each_arm([&](const CaseTable::Arm& arm) {
        if (arm.taken) reached[position + arm.distance] = true;
      });
    } else if (insn.opcode == Opcode::Jump) {
      reached[position + insn.b] = true;
    } else if (falls_through(insn.origin())) {
      reached[position + 1] = true;
    }
  }
  return static_cast<uint32_t>(std::ranges::count(reached, true));
}

uint32_t size_with_blocks(Code& code) {
  uint32_t size = executed_size(code);
  for (Code* block : code.body().blocks) size += has_run(block) ? size_with_blocks(*block) : 0;
  return size;
}

struct NestCounter {
  void count(Code& code) {
    if (total >= kEnoughCounted || std::ranges::find(callers, &code) != callers.end()) return;
    if (code.is_core() && !callers.empty()) {
      total += kSizeOfCoreMethod;
      return;
    }
    total += ++visits > kMostVisits ? kEnoughCounted : executed_size(code);
    callers.push_back(&code);
    for (Code* block : code.body().blocks) {
      if (has_run(block)) count(*block);
    }
    for (CallSite& site : code.body().calls) {
      for (const CallTarget& target : site.megamorphic ? std::span<CallTarget>() : site.seen()) {
        if (target.method == nullptr) continue;
        Code* callee = target.shortcut == Shortcut::Construct ? target.entry->code : target.method->code;
        if (has_run(callee)) count(*callee);
      }
    }
    callers.pop_back();
  }

  std::vector<const Code*> callers;
  uint32_t visits = 0;
  uint32_t total = 0;
};

}  // namespace

CodeSize CodeSize::of(Code& code) {
  NestCounter nest;
  nest.count(code);
  CodeSize size{executed_size(code), size_with_blocks(code), nest.total};
  const auto is_loop = [](const rtl::Instruction& instruction) { return instruction.opcode == Opcode::Loop; };
  size.has_loop = size.with_blocks > size.own || std::ranges::any_of(code.body().rtl.instructions, is_loop);
  return size;
}

}  // namespace rvm::jit
