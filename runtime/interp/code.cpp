#include "runtime/interp/code.h"

#include <fmt/core.h>

#include <optional>

#include "runtime/interp/body.h"
#include "runtime/interp/frame.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

uint64_t codes_made = 0;

// "Foo#" or "Foo.", or nothing if the owner has no lasting name.
std::string qualifier_of(const Method& method) {
  Module* owner = method.original_owner != nullptr ? method.original_owner : method.owner;
  const bool is_singleton = owner->is_singleton();
  if (is_singleton) owner = owner->attached.try_as<Module>();
  if (owner == nullptr) return {};
  const std::string name = module_name(*owner);
  return name.starts_with('#') ? "" : name + (is_singleton ? "." : "#");
}

std::string base_label(const Code& code) {
  const stack::Code& source = code.outline();
  switch (source.kind) {
    case stack::CodeKind::Method: return (code.method() != nullptr ? qualifier_of(*code.method()) : "") + source.name;
    case stack::CodeKind::ClassBody: return fmt::format("<class:{}>", source.name);
    case stack::CodeKind::ModuleBody: return fmt::format("<module:{}>", source.name);
    case stack::CodeKind::SingletonClassBody: return "singleton class";
    default: return code.script().required ? "<top (required)>" : "<main>";
  }
}

}  // namespace

void Scope::trace(Tracer& tracer) {
  tracer.mark(module);
  tracer.mark(parent);
  tracer.mark(refinements);
}

Code::Code(Script& script, const stack::Code* source, const stack::Child* lazy_source, Scope& scope, Code* parent)
    : countdown(first_countdown()),
      direct_entry(reinterpret_cast<CompiledEntry>(interpret_for_compiled_code)),
      script_(&script),
      source_(source),
      lazy_source_(lazy_source),
      scope_(&scope),
      parent_(parent),
      origin_(++codes_made) {}

Code::~Code() = default;

void Code::trace(Tracer& tracer) {
  tracer.mark(script_);
  tracer.mark(scope_);
  tracer.mark(parent_);
  tracer.mark(method_);
  tracer.mark(definee);
  tracer.mark(jit);
  if (body_) body_->trace(tracer);
}

void Code::set_scope(Scope& scope) {
  scope_ = &scope;
  write_barrier(scope);
  if (body_) body_->reset_caches();
}

Method* Code::method() const {
  const Code* code = this;
  while (code->method_ == nullptr && code->parent_ != nullptr) code = code->parent_;
  return code->method_;
}

void Code::set_method(Method& method) {
  method_ = &method;
  write_barrier(method);
}

Code& Code::copy() const { return copy_in(*scope_); }

Code& Code::copy_in(Scope& scope) const {
  Code& result = make_internal<Code>(*script_, source_, lazy_source_, scope, parent_);
  result.definee = definee;
  result.origin_ = origin_;
  return result;
}

Code& Code::block(uint32_t child) {
  Code*& slot = body().blocks[child];
  if (slot == nullptr) {
    slot = &make_internal<Code>(*script_, nullptr, &outline().children[child], *scope_, this);
    write_barrier(slot);
  }
  return *slot;
}

Code& Code::instantiate(uint32_t child, Scope& scope) const {
  return make_internal<Code>(*script_, nullptr, &outline().children[child], scope, nullptr);
}

std::string Code::label() const {
  int levels = 0;
  const Code* home = this;
  for (; home->parent_ != nullptr; home = home->parent_) levels += home->outline().kind == stack::CodeKind::Block;
  if (levels == 0) return base_label(*home);
  if (levels == 1) return "block in " + base_label(*home);
  return fmt::format("block ({} levels) in {}", levels, base_label(*home));
}

int Code::line_at(const Insn* instruction) const {
  return instruction == nullptr ? outline().first_line : body_->rtl.lines[body_->index_of(instruction)];
}

Body& Code::make_body() {
  source_ = &outline();
  std::optional<stack::Child::Loan> loan;
  if (lazy_source_ != nullptr) loan.emplace(*lazy_source_);
  auto made = std::make_unique<Body>(*this, *source_);
  if (body_) return *body_;  // A literal ran Ruby code that needed this body.
  body_ = std::move(made);
  write_barrier_for_all();
  const stack::Parameters& list = source_->parameters;
  instructions = body_->instructions();
  frame_bytes = sizeof(Frame) + body_->rtl.register_count * sizeof(Value);
  local_count = static_cast<uint32_t>(source_->locals.size());
  parameter_count = list.required + list.optional + list.rest + list.post + list.keywords.size() + list.keyword_rest;
  const bool makes_proc = list.block && !list.lazy_block;
  if (parameter_count == list.required && !makes_proc && !list.trailing_comma && !list.refuses_keywords) {
    simple_arity = static_cast<int32_t>(list.required);
  }
  parameter_count += makes_proc;
  if (!makes_proc && parameter_count <= kMostCompiledParameters) in_order = describe_order(list);
  body_->describe(*this);
  heap::note_external_growth(body_->rtl.instructions.size() * sizeof(Insn) + body_->calls.size() * sizeof(CallSite));
  return *body_;
}

}  // namespace rvm
