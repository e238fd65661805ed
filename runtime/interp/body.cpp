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

class Linker {
 public:
  Linker(Code& code, Body& body) : code_(code), source_(code.source()), body_(body) {}

  void link() {
    body_.calls = std::vector<CallSite>(body_.rtl.calls.size());
    size_t keyword_count = 0;
    for (const rtl::Call& call : body_.rtl.calls) keyword_count += call.source ? call.source->keywords.size() : 0;
    body_.passed_keywords.reserve(keyword_count);
    body_.ivars = std::vector<IvarSite>(count(PayloadKind::Ivar));
    body_.constants = std::vector<ConstantSite>(count(PayloadKind::Constant));
    body_.case_tables = std::vector<CaseTable>(body_.rtl.case_tables.size());
    for (size_t index = 0; index < body_.rtl.instructions.size(); ++index) link(body_.instructions()[index]);
  }

 private:
  size_t count(PayloadKind kind) const {
    return std::ranges::count(body_.rtl.instructions, kind,
                              [](const rtl::Instruction& each) { return rtl::format_of(each.opcode).payload; });
  }

  Symbol name(uint64_t index) const { return code_.intern_name(source_.names[index]); }

  void link(Insn& insn) {
    const uint64_t index = insn.payload;
    switch (rtl::format_of(insn.opcode).payload) {
      case PayloadKind::Literal: insn.as<format::Load>().value = literal_for(insn); break;
      case PayloadKind::Ivar:
        body_.ivars[next_ivar_].name = code_.is_core() ? name(index) : stored_ivar_name(name(index));
        insn.as<format::GetIvar>().site = &body_.ivars[next_ivar_++];
        break;
      case PayloadKind::Global: insn.as<format::GetGlobal>().cell = &global_cell(name(index)); break;
      case PayloadKind::Constant:
        body_.constants[next_constant_].name = name(index);
        body_.constants[next_constant_].instruction = &insn;
        insn.as<format::Constant>().site = &body_.constants[next_constant_++];
        break;
      case PayloadKind::List: insn.as<format::List>().registers = body_.rtl.operands.data() + index; break;
      case PayloadKind::Call: link_call(insn, body_.calls[index], body_.rtl.calls[index]); break;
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

  Value keep(Value literal) {
    if (literal.is_heap()) body_.literals.push_back(literal);
    return literal;
  }

  void link_call(Insn& insn, CallSite& site, const rtl::Call& call) {
    insn.as<format::Call>().site = &site;
    site.instruction = &insn;
    site.owner = &code_;
    site.operands = body_.rtl.operands.data() + call.first_operand;
    site.positional_count = site.operand_count = call.operand_count;
    site.is_super = insn.opcode == rtl::Opcode::Super;
    if (call.name != stack::kNone) site.name = name(call.name);
    if (call.source == nullptr) return;
    site.flags = call.source->flags;
    site.positional_count = call.source->positional_count;
    site.block_index = call.source->block;
    for (const uint32_t keyword : call.source->keywords) body_.passed_keywords.push_back(name(keyword));
    site.keywords = std::span(body_.passed_keywords).last(call.source->keywords.size());
    if (insn.opcode == rtl::Opcode::Operate) site.operand_count = site.positional_count;
    site.is_positional =
        site.keywords.empty() && !site.has(stack::kCallSplat | stack::kCallKeywordSplat | stack::kCallBlockArgument);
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
        table.strings.emplace(literal.text, arm_to(entry.target));
      } else {
        table.has_other_strings = true;
      }
    }
  }

  Code& code_;
  const stack::Code& source_;
  Body& body_;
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

Body::Body(Code& code) : rtl(rtl::translate(code.source())), blocks(code.source().children.size()) {
  rtl.instructions.shrink_to_fit();
  const stack::Parameters& parameters = code.source().parameters;
  const size_t first_keyword = parameters.required + parameters.optional + parameters.rest + parameters.post;
  for (size_t index = 0; index < parameters.keywords.size(); ++index) {
    keywords.push_back(code.intern_name(code.source().locals[first_keyword + index]));
  }
  // Making a literal may run Ruby code, and the collector cannot see this body yet.
  struct CollectorPause {
    bool was_enabled = heap::set_enabled(false);
    ~CollectorPause() { heap::set_enabled(was_enabled); }
  } pause;
  Linker(code, *this).link();
  rtl.calls = std::vector<rtl::Call>();  // The sites have taken their place.
}

void Body::trace(Tracer& tracer) {
  tracer.mark(literals);
  tracer.mark(once_values);
  for (Code* block : blocks) tracer.mark(block);
  for (CallSite& site : calls) {
    tracer.mark(site.callee);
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
