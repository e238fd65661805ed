#include "jit/builder/premises.h"

#include "runtime/core/collection/struct.h"
#include "runtime/interp/basic_operators.h"
#include "runtime/interp/body.h"
#include "runtime/interp/call.h"
#include "runtime/interp/env.h"
#include "runtime/interp/lookup.h"
#include "runtime/interp/native.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/site_calls.h"
#include "runtime/interp/tracing.h"
#include "runtime/object/array.h"
#include "runtime/object/module_details.h"

namespace rvm::jit {
namespace {

constexpr QuestionInfo kQuestions[] = {
#define QUESTION(name, first, second, third, answer, text) \
  {{Sort::first, Sort::second, Sort::third}, Sort::answer, text},
#include "jit/builder/questions.def"
#undef QUESTION
};

uint64_t bits_of(const void* address) { return reinterpret_cast<uint64_t>(address); }

// A query's operands, as what its question says they are.
struct Operands {
  Value value(size_t index = 0) const { return Value::from_bits(words[index]); }
  Module& module(size_t index = 0) const { return value(index).as<Module>(); }
  Symbol name(size_t index) const { return value(index).as_symbol(); }
  Code& code() const { return value().as<Code>(); }
  Shape& shape() const { return *shape_table[words[0]]; }
  const Insn& instruction() const { return code().instructions[words[1]]; }
  CallSite& site() const { return *instruction().call_site(); }
  GlobalCell& cell() const { return *instruction().as<format::GetGlobal>().cell; }
  const Proc& proc() const { return value().is<Method>() ? *value().as<Method>().proc : value().as<Proc>(); }

  const std::array<uint64_t, 3>& words;
};

Method* method_at(const CallSite& site, Module& klass) {
  const Method* current = site.is_super ? site.owner->method() : nullptr;
  if (site.is_super && (current == nullptr || !inherits(klass, *current->owner))) return nullptr;
  return find_method_for(site, klass);
}

// A mixin is announced only for a class that something has looked into.
bool is_descendant(Module& klass, const Module& ancestor) {
  klass.details->was_searched = true;
  return inherits(klass, ancestor);
}

bool is_plain_global(const Operands& of) {
  const bool reads = of.instruction().origin() == rtl::Opcode::GetGlobal;
  return of.cell().assigned && (reads ? of.cell().getter == nullptr : of.cell().setter == nullptr);
}

const void* operand_at(const Operands& of) {
  switch (of.instruction().origin()) {
    case rtl::Opcode::GetGlobal:
    case rtl::Opcode::SetGlobal: return &of.cell().value;
    case rtl::Opcode::CaseJump: return of.instruction().as<format::Case>().table;
    case rtl::Opcode::Primitive: return find_primitive(of.site().name);
    default: return &of.site();
  }
}

Module* real_class(Module* klass) {
  while (klass->is_singleton()) klass = klass->superclass;
  return klass;
}

ShapeId plain_instance_shape(Module& klass) {
  const bool is_plain = klass.allocator == allocate_plain_object && !klass.is_singleton();
  return is_plain ? instance_shape(klass).id : ShapeId{RVM_SHAPE_INTERNAL};
}

uint64_t digest_of_members(Module& klass) {
  const Array* members = struct_members(klass);
  if (members == nullptr) return 0;
  const Value keyword_init = keyword_init_of(klass);
  std::string text = {keyword_init.truthy() ? 'k' : 'p', keyword_init.is_nil() ? '?' : '!'};
  for (const Value member : members->values()) text.append(name_of(member.as_symbol())).push_back('\0');
  return std::hash<std::string>()(text);
}

Visibility visibility_of(const Premise& premise) {
  const Question question = premise.query.question;
  const bool is_method = (question == Question::MethodOf || question == Question::MethodAt) && premise.answer != 0;
  return is_method ? Value::from_bits(premise.answer).as<Method>().visibility : Visibility::Public;
}

}  // namespace

const QuestionInfo& info_of(Question question) { return kQuestions[static_cast<size_t>(question)]; }

uint64_t ask(const Query& query) {
  const Operands of{query.operands};
  switch (query.question) {
    case Question::MethodOf: return bits_of(find_method(of.module(), of.name(1)));
    case Question::MethodAt: return bits_of(method_at(of.site(), of.module(2)));
    case Question::Inherits: return is_descendant(of.module(), of.module(1));
    case Question::LexicalConstant: return find_lexical_constant(of.code().scope(), of.name(1)).bits();
    case Question::ScopedConstant: return find_scoped_constant(of.value(), of.name(1)).bits();
    case Question::IsStable: return shape_table[of.words[0]] != nullptr && of.shape().stable;
    case Question::IsPlainGlobal: return is_plain_global(of);
    case Question::IsTracing: return trace_hook != nullptr;
    case Question::IsUniversal: return is_universal(static_cast<rtl::Operator>(of.words[0]));
    case Question::PlainValuesLack: return plain_values_lack(of.name(0));
    case Question::PlainValuesKeep: return plain_values_keep_builtin(of.name(0));
    case Question::IsCaseUsable: return of.instruction().as<format::Case>().table->is_usable();
    case Question::IsPlainYield: return is_plain_yield(of.site());
    case Question::LiteralAt: return of.instruction().as<format::Load>().value.bits();
    case Question::InstructionAt: return bits_of(&of.instruction());
    case Question::OperandAt: return bits_of(operand_at(of));
    case Question::ProcCodeAt: return bits_of(of.site().proc != nullptr ? of.site().proc->code : nullptr);
    case Question::BlockOf: return bits_of(&of.code().block(of.words[1]));
    case Question::CodeOf: return bits_of(of.value().is<Method>() ? of.value().as<Method>().code : of.proc().code);
    case Question::EnvOf: return bits_of(of.proc().env);
    case Question::SelfOf: return of.proc().env->self().bits();
    case Question::OwnerOf: return bits_of(of.value().as<Method>().owner);
    case Question::ShapeOf: return of.value().shape_id();
    case Question::RealClassOf: return bits_of(real_class(&of.module()));
    case Question::InstanceShapeOf: return plain_instance_shape(of.module());
    case Question::MembersOf: return digest_of_members(of.module());
    case Question::FieldOf: return reinterpret_cast<const Value*>(of.value().heap())[of.words[1]].bits();
    case Question::MayBeLeft: leave_shape(of.shape()); return 1;
    case Question::ParentOf: return bits_of(of.code().parent());
    case Question::ClassOf: return bits_of(of.shape().klass);
    case Question::AttachedTo: return bits_of(of.module().attached.try_as<Module>());
    default: return RVM_UNSET;
  }
}

bool Dependency::holds() const { return ask(premise.query) == premise.answer && visibility_of(premise) == visibility; }

void add_dependencies(const Premise& premise, std::vector<Dependency>& dependencies) {
  using Kind = Assumption::Kind;
  const Operands of{premise.query.operands};
  const auto add = [&](Kind kind, uint32_t subject) {
    dependencies.push_back({{kind, subject}, visibility_of(premise), premise});
  };
  switch (premise.query.question) {
    case Question::MethodOf:
    case Question::IsUniversal: return add(Kind::Method, of.name(1).id);
    case Question::MethodAt: return add(Kind::Method, of.site().name.id);
    case Question::LexicalConstant:
    case Question::ScopedConstant: return add(Kind::Constant, of.name(1).id);
    case Question::IsStable: return add(Kind::StableShape, of.shape().id);
    case Question::IsPlainGlobal: return add(Kind::PlainGlobal, of.cell().name.id);
    case Question::IsTracing: return add(Kind::NoTracing, 0);
    case Question::IsCaseUsable: return add(Kind::Method, "==="_sym.id);
    case Question::IsPlainYield: return add(Kind::Method, "call"_sym.id);
    case Question::PlainValuesKeep: return add(Kind::Method, of.name(0).id);
    case Question::PlainValuesLack:
      for (const Symbol hook : conversion_hooks()) add(Kind::Method, hook.id);
      return add(Kind::Method, of.name(0).id);
    case Question::Inherits:
      if (premise.answer == 0 && !of.module(1).is_class()) add(Kind::Ancestors, 0);
      return;
    default: return;
  }
}

bool makes_data(const Method& method) {
  Module* klass = method.owner->is_singleton() ? method.owner->attached.try_as<Module>() : nullptr;
  return method.builtin && method.original_name == "new"_sym && klass != nullptr && struct_members(*klass) != nullptr;
}

Value keyword_init_of(const Module& klass) {
  for (const Module* ancestor = &klass; ancestor != nullptr; ancestor = ancestor->superclass) {
    if (const Value note = find_ivar(ancestor, "@__keyword_init"_sym); !note.is_unset()) return note;
  }
  return Value::nil();
}

}  // namespace rvm::jit
