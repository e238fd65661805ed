#include "runtime/interp/body.h"

#include <algorithm>

#include "runtime/interp/jit_interface.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/bignum.h"
#include "runtime/object/ivar_names.h"
#include "runtime/object/range.h"
#include "runtime/object/string.h"

namespace rvm {
namespace {

using rtl::PayloadKind;

EncodingId encoding_of(const stack::Literal& literal) {
  return literal.encoding == "UTF-8" ? EncodingId::Utf8 : encoding_named(literal.encoding);
}

constexpr std::align_val_t kStorageAlignment{CallCache::kLineBytes};

// Hands out arrays one after another. Without memory, it only measures them.
struct Layout {
  template <class T>
  std::span<T> take(size_t count) {
    const size_t start = (size + alignof(T) - 1) / alignof(T) * alignof(T);
    size = start + count * sizeof(T);
    if (memory == nullptr) return {};
    auto* items = reinterpret_cast<T*>(memory + start);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  char* memory = nullptr;
  size_t size = 0;
};

bool may_be_in_heap(const rtl::Instruction& load) { return load.payload < rtl::kFalseLiteral; }

class Linker {
 public:
  Linker(Code& code, const stack::Code& source, Body& body)
      : code_(code), source_(source), rtl_(rtl::translate(source)), body_(body) {}

  void link() {
    allocate();
    std::ranges::copy(rtl_.instructions, static_cast<rtl::Instruction*>(body_.instructions()));
    std::ranges::copy(rtl_.operands, operands_.begin());
    std::ranges::copy(rtl_.lines, body_.rtl.lines.begin());
    std::ranges::copy(rtl_.handlers, body_.rtl.handlers.begin());
    std::ranges::transform(rtl_.statement_lines, body_.rtl.statement_lines.begin(), [](const auto& entry) {
      return Body::Rtl::StatementLine{static_cast<uint32_t>(entry.first), entry.second};
    });
    body_.rtl.register_count = rtl_.register_count;
    body_.rtl.case_tables = std::move(rtl_.case_tables);
    body_.case_tables = std::vector<CaseTable>(body_.rtl.case_tables.size());
    name_keywords();
    for (Insn& insn : body_.rtl.instructions) link(insn);
    for (size_t index = 0; index + 1 < body_.rtl.instructions.size(); ++index) join(body_.instructions()[index]);
  }

 private:
  struct Counts {
    size_t ivars = 0;
    size_t constants = 0;
    size_t literals = 0;
    size_t passed_keywords = 0;
  };

  Counts count() const {
    Counts counts;
    for (const rtl::Instruction& instruction : rtl_.instructions) {
      const PayloadKind kind = rtl::format_of(instruction.opcode).payload;
      counts.ivars += kind == PayloadKind::Ivar;
      counts.constants += kind == PayloadKind::Constant;
      counts.literals += kind == PayloadKind::Literal && may_be_in_heap(instruction);
    }
    for (const rtl::Call& call : rtl_.calls) counts.passed_keywords += call.source ? call.source->keywords.size() : 0;
    return counts;
  }

  // What running the code reads comes first.
  void lay_out(Layout& layout, const Counts& counts) {
    layout.take<CodeEntry>(1);
    body_.rtl.instructions = layout.take<Insn>(rtl_.instructions.size());
    operands_ = layout.take<rtl::Register>(rtl_.operands.size() + kParametersAlwaysCopied);
    passed_keywords_ = layout.take<Symbol>(counts.passed_keywords);
    body_.keywords = layout.take<Symbol>(source_.parameters.keywords.size());
    ivars_ = layout.take<IvarSite>(counts.ivars);
    body_.calls = layout.take<CallSite>(rtl_.calls.size());
    body_.constants = layout.take<ConstantSite>(counts.constants);
    body_.blocks = layout.take<Code*>(source_.children.size());
    body_.literals = layout.take<Value>(counts.literals);
    body_.rtl.handlers = layout.take<stack::Handler>(rtl_.handlers.size());
    body_.rtl.lines = layout.take<int32_t>(rtl_.lines.size());
    body_.rtl.statement_lines = layout.take<Body::Rtl::StatementLine>(rtl_.statement_lines.size());
  }

  void allocate() {
    const Counts counts = count();
    Layout measured;
    lay_out(measured, counts);
    measured.take<CallSite>(0);  // Rounds the size up.
    body_.storage.reset(static_cast<char*>(operator new(measured.size, kStorageAlignment)));
    Layout layout{body_.storage.get()};
    lay_out(layout, counts);
  }

  void name_keywords() {
    const stack::Parameters& list = source_.parameters;
    const size_t first = list.required + list.optional + list.rest + list.post;
    for (size_t index = 0; index < list.keywords.size(); ++index) {
      body_.keywords[index] = code_.intern_name(source_.locals[first + index]);
    }
  }

  // Each dispatch is a jump that is hard to predict, so an instruction takes on a simple one that follows it.
  static void join(Insn& insn) {
    const Insn& next = (&insn)[1];
    const bool takes_result = rtl::format_of(insn.opcode).operands[0] == rtl::OperandKind::Out && next.a == insn.a;
    if (next.opcode == rtl::Opcode::BranchIf || next.opcode == rtl::Opcode::BranchUnless) {
      if (takes_result && !next.has(rtl::kStartsStatement)) insn.flags |= rtl::kThenBranches;
    } else if (insn.opcode == rtl::Opcode::Load) {
      if (next.opcode == rtl::Opcode::Load) insn.opcode = rtl::Opcode::LoadTwice;
      if (next.opcode == rtl::Opcode::Leave) insn.opcode = rtl::Opcode::LoadAndLeave;
    }
  }

  Symbol name(uint64_t index) {
    if (!names_[index]) names_[index] = code_.intern_name(source_.names[index]);
    return names_[index];
  }

  void link(Insn& insn) {
    const uint64_t index = insn.payload;
    switch (rtl::format_of(insn.opcode).payload) {
      case PayloadKind::Literal: insn.as<format::Load>().value = literal_for(insn); break;
      case PayloadKind::Ivar:
        ivars_[next_ivar_].name = code_.is_core() ? name(index) : stored_ivar_name(name(index));
        insn.as<format::GetIvar>().site = &ivars_[next_ivar_++];
        break;
      case PayloadKind::Global: insn.as<format::GetGlobal>().cell = &global_cell(name(index)); break;
      case PayloadKind::Constant:
        body_.constants[next_constant_].name = name(index);
        body_.constants[next_constant_].instruction = &insn;
        insn.as<format::Constant>().site = &body_.constants[next_constant_++];
        break;
      case PayloadKind::List: insn.as<format::List>().registers = operands_.data() + index; break;
      case PayloadKind::Call: link_call(insn, body_.calls[index], rtl_.calls[index]); break;
      case PayloadKind::CaseTable: link_case(insn, body_.case_tables[index], body_.rtl.case_tables[index]); break;
      default: break;
    }
    if (insn.opcode == rtl::Opcode::Loop) insn.as<format::Loop>().countdown = first_countdown();
  }

  Value literal_for(const Insn& insn) {
    if (insn.payload == rtl::kNilLiteral) return Value::nil();
    if (insn.payload >= rtl::kFalseLiteral) return Value::boolean(insn.payload == rtl::kTrueLiteral);
    const auto index = static_cast<uint32_t>(insn.payload);
    if (insn.opcode != rtl::Opcode::NewString) return keep(make_literal(source_, index));
    const stack::Literal& literal = source_.literals[index];
    String& model = String::make(literal.text, encoding_of(literal));
    const bool is_ascii = std::ranges::all_of(literal.text, [](char byte) { return byte >= 0; });
    if (is_ascii && is_basic(model.encoding())) model.cache_code_range(CodeRange::Ascii);
    model.set_chilled(literal.integer != 0);
    return keep(model);
  }

  Value keep(Value literal) { return body_.literals[next_literal_++] = literal; }

  void link_call(Insn& insn, CallSite& site, const rtl::Call& call) {
    insn.as<format::Call>().site = &site;
    site.instruction = &insn;
    site.owner = &code_;
    site.operands = operands_.data() + call.first_operand;
    site.positional_count = site.operand_count = call.operand_count;
    site.is_super = insn.opcode == rtl::Opcode::Super;
    if (call.name != stack::kNone) site.name = name(call.name);
    if (call.source == nullptr) return;
    site.flags = call.source->flags;
    site.positional_count = call.source->positional_count;
    site.block_index = call.source->block;
    site.keyword_names = passed_keywords_.data() + next_keyword_;
    for (const uint32_t keyword : call.source->keywords) passed_keywords_[next_keyword_++] = name(keyword);
    if (insn.opcode == rtl::Opcode::Operate) site.operand_count = site.positional_count;
    site.is_positional = call.source->keywords.empty() &&
                         !site.has(stack::kCallSplat | stack::kCallKeywordSplat | stack::kCallBlockArgument);
    site.is_plain = site.is_positional && !site.has_literal_block() && !site.has(stack::kCallForwardsBlock);
  }

  void link_case(Insn& insn, CaseTable& table, const stack::CaseTable& source) {
    insn.as<format::Case>().table = &table;
    table.instruction = &insn;
    table.owner = &code_;
    const auto arm_to = [&](uint32_t target) {
      return CaseTable::Arm{static_cast<int32_t>(target - body_.index_of(&insn)), false};
    };
    table.otherwise = arm_to(source.otherwise);
    for (const stack::CaseTable::Entry& entry : source.entries) {
      const stack::Literal& literal = source_.literals[entry.literal];
      if (literal.kind != stack::Literal::Kind::String) {
        table.immediates.emplace(make_literal(source_, entry.literal).bits(), arm_to(entry.target));
      } else if (std::ranges::all_of(literal.text, [](char byte) { return byte >= 0; })) {
        code_.source();  // The table points into it.
        table.strings.emplace(literal.text, arm_to(entry.target));
      } else {
        table.has_other_strings = true;
      }
    }
  }

  Code& code_;
  const stack::Code& source_;
  rtl::Code rtl_;
  Body& body_;
  std::vector<Symbol> names_ = std::vector<Symbol>(source_.names.size());
  std::span<rtl::Register> operands_;
  std::span<Symbol> passed_keywords_;  // Those of all its calls, one after another.
  std::span<IvarSite> ivars_;
  size_t next_keyword_ = 0;
  size_t next_literal_ = 0;
  size_t next_ivar_ = 0;
  size_t next_constant_ = 0;
};

}  // namespace

Value make_literal(const stack::Code& source, uint32_t index) {
  using Kind = stack::Literal::Kind;
  const stack::Literal& literal = source.literals[index];
  const auto part = [&](uint32_t part_index) { return make_literal(source, part_index); };
  switch (literal.kind) {
    case Kind::Integer: return Value::integer(literal.integer);
    case Kind::BigInteger: return integer_from_digits(literal.text, static_cast<int>(literal.integer));
    case Kind::Float: return Value::real(literal.real);
    case Kind::Symbol: return intern(literal.text, encoding_of(literal));
    case Kind::String: return interned_string(literal.text, encoding_of(literal));
    case Kind::Regexp: return make_regexp_literal(String::make(literal.text, encoding_of(literal)), literal.integer);
    case Kind::Encoding: return encoding_object(encoding_of(literal));
    case Kind::Rational: return make_rational_literal(part(literal.first), part(literal.second));
    case Kind::Imaginary: return make_imaginary_literal(part(literal.first));
    case Kind::Range: break;
  }
  Range& range = Range::allocate(RVM_SHAPE_FROZEN_RANGE);
  range.initialise(part(literal.first), part(literal.second), literal.integer != 0);
  return range;
}

void Body::Release::operator()(char* storage) const { operator delete(storage, kStorageAlignment); }

Body::Body(Code& code, const stack::Code& source) {
  // Making a literal may run Ruby code, and the collector cannot see this body yet.
  struct CollectorPause {
    bool was_enabled = heap::set_enabled(false);
    ~CollectorPause() { heap::set_enabled(was_enabled); }
  } pause;
  Linker(code, source, *this).link();
}

Body::~Body() {
  std::ranges::destroy(calls);
  std::ranges::destroy(constants);
}

void Body::describe(Code& code) const {
  const auto sites_offset = static_cast<uint32_t>(reinterpret_cast<char*>(calls.data()) - storage.get());
  *reinterpret_cast<CodeEntry*>(storage.get()) = {
      &code, code.frame_bytes, code.local_count, code.parameter_count, sites_offset, code.in_order};
}

void Body::trace(Tracer& tracer) {
  tracer.mark(literals);
  tracer.mark(once_values);
  for (Code* block : blocks) tracer.mark(block);
  for (CallSite& site : calls) {
    if (site.first.shortcut == Shortcut::Construct) tracer.mark(site.first.entry->code);
    tracer.mark(site.proc);
    for (const CallTarget& target : site.seen()) tracer.mark(target.method);
  }
  for (const ConstantSite& site : constants) {
    tracer.mark(site.value);
    tracer.mark(site.scope);
  }
}

void Body::reset_caches() {
  for (CallSite& site : calls) site.reset();
  for (ConstantSite& site : constants) site.reset();
  for (CaseTable& table : case_tables) table.reset();
}

}  // namespace rvm
