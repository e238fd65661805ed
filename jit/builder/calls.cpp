// Calling a method once it is known.
#include <algorithm>

#include "jit/builder/intrinsics.h"
#include "jit/builder/translator.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/interp/env.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/native.h"
#include "runtime/interp/site_calls.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

template <class Rest>
std::vector<Node*> followed_by(std::vector<Node*> first, const Rest& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

// A method's declared effects hold for values that cannot lead it to Ruby code.
bool is_pure_for(const Method& method, const Call& call) {
  const auto is_plain = [](const Node* value) { return value->is(type::kImmediate | type::kNumber); };
  return method.kind == MethodKind::Native && method.native.effects == Effects::Pure && call.block.is_none() &&
         (is_plain(call.receiver) || call.receiver->is(type::kString)) && std::ranges::all_of(call.arguments, is_plain);
}

}  // namespace

bool Translator::call_method(Method& method, ShapeId shape, const Call& call) {
  if (call_intrinsic(method, shape, call)) return true;
  switch (method.kind) {
    case MethodKind::Ruby:
    case MethodKind::Closure: return call_ruby(method, call, 0) || call_native(method, call);
    case MethodKind::Reader:
    case MethodKind::Writer: return call_attribute(method, shape, call);
    case MethodKind::New: return construct(method, shape, call);
    case MethodKind::ProcCall: return call_proc(call);
    case MethodKind::Send: {
      if (call.positional_count() == 0 || !frame->code->scope().refinements.is_nil()) return false;
      const Node* name = call.arguments[0];
      if (!name->is_constant() || !name->is(type::kSymbol)) return false;
      Call sent = call;
      sent.arguments.erase(sent.arguments.begin());
      return send_to_known_shape(name->value().as_symbol(), sent, true);
    }
    default: return makes_data(method) ? construct(method, shape, call) : call_native(method, call);
  }
}

bool Translator::call_intrinsic(Method& method, ShapeId shape, const Call& call) {
  if (!method.builtin || !call.keywords.empty() || !call.block.is_none()) return false;
  const bool negates = method.original_name == "!="_sym && method.owner == classes.BasicObject;
  const Method* actual = negates ? resolve("=="_sym, shape) : &method;
  if (actual == nullptr || !actual->builtin) return false;
  Node* result = build_intrinsic(*this, *actual, followed_by({call.receiver}, call.arguments));
  if (result == nullptr) return false;
  produce(negates ? box_truth(*this, add(Op::Not, {is(result, type::kTruthy)})) : result);
  return true;
}

bool Translator::call_attribute(const Method& method, ShapeId shape, const Call& call) {
  const bool reads = method.kind == MethodKind::Reader;
  if (!call.keywords.empty() || call.arguments.size() != (reads ? 0 : 1)) return false;
  const IvarPlace place = reads ? IvarPlace::to_read(*shape_table[shape], method.ivar)
                                : IvarPlace::to_write(*shape_table[shape], method.ivar);
  if (place.kind == IvarPlace::Kind::Unsupported) return false;
  if (!reads) store_ivar(*this, call.receiver, method.ivar, place, call.arguments[0]);
  produce(reads ? load_ivar(*this, call.receiver, method.ivar, place) : call.arguments[0]);
  return true;
}

bool Translator::call_ruby(Method& method, const Call& call, unsigned flags) {
  if (method.code == nullptr || !knowledge.has_run(*method.code)) return false;
  Code& code = *fetch<Code*>(Question::CodeOf, &method);
  const bool is_closure = method.kind == MethodKind::Closure;
  if ((method.ruby2_keywords || is_closure) && !call.keywords.empty()) return false;
  const bool inlines = should_inline(code, call.block.code != nullptr);
  if (!inlines && (is_closure || code.parameter_count > kMostCompiledParameters)) return false;
  const auto parameters = match_arguments(*this, code, call, true);
  if (!parameters) return false;

  if (inlines) {
    InlineFrame callee{.code = &code, .flags = flags, .block = call.block};
    if (is_closure) {
      callee.flags |= RVM_ENV_LAMBDA;
      callee.outer_env = function.address(fetch<Env*>(Question::EnvOf, &method));
      callee.block = {.value = nil()};
    }
    inline_frame(std::move(callee), call.receiver, *parameters);
    return true;
  }
  Exposure exposure;
  const std::vector<Node*> passed = followed_by({call.receiver, pass_block(call.block, exposure)}, *parameters);
  const bool is_this_unit = &code == request.entry.code && !request.entry.loop;
  Node* node =
      is_this_unit ? make(Op::CallUnit, passed) : make(Op::CallCode, followed_by({function.address(&code)}, passed));
  node->number = reinterpret_cast<const Value*>(&code.direct_entry) - reinterpret_cast<const Value*>(&code);
  call_out(node, exposure, (flags & RVM_ENV_CONSTRUCTOR) != 0 ? call.receiver : nullptr);
  return true;
}

// The runtime's function takes a method of any kind.
bool Translator::call_native(Method& method, const Call& call) {
  if (!call.keywords.empty()) return false;
  Exposure exposure;
  explain(fmt::format("called {}#{} through the runtime", module_name(*method.owner), name_of(method.name)));
  Node* block = pass_block(call.block, exposure);
  if (method.kind == MethodKind::Native && method.native.effects == Effects::CallerFrame) expose(*frame, exposure);
  Node* node = make(Op::CallNative, followed_by({function.address(&method), call.receiver, block}, call.arguments));
  if (is_pure_for(method, call)) node->writes = 0;
  call_out(node, exposure, nullptr, method.native.effects == Effects::Relay && lacks_env(exposure));
  return true;
}

bool Translator::construct(Method& method, ShapeId shape, const Call& call) {
  const Module& singleton = *shape_table[shape]->klass;
  if (!singleton.is_singleton() || !singleton.attached.is<Module>()) return false;
  Module& klass = singleton.attached.as<Module>();
  const bool is_array = &klass == classes.Array;
  const ShapeId plain = klass.instance_shape != nullptr ? learn(Question::InstanceShapeOf, &klass) : 0;
  const Shape* instance = plain != RVM_SHAPE_INTERNAL ? shape_table[plain] : nullptr;
  if (!is_array && (instance == nullptr || !can_allocate_inline(*instance))) return call_native(method, call);
  const ShapeId instance_shape = is_array ? ShapeId{RVM_SHAPE_ARRAY} : instance->id;
  Method* initialize = resolve("initialize"_sym, instance_shape);
  if (initialize == nullptr) return false;

  const bool is_simple = initialize->builtin && call.block.is_none();
  if (Node* made = is_simple ? build_construction(*this, klass, *initialize, call.arguments, call.keywords) : nullptr) {
    produce(made);
    return true;
  }
  if (initialize->kind != MethodKind::Ruby || method.kind != MethodKind::New) return call_native(method, call);
  Call initialising = call;
  initialising.receiver = is_array ? new_array(*this, {}) : new_object(*this, *instance);
  return call_ruby(*initialize, initialising, RVM_ENV_CONSTRUCTOR) || call_native(method, call);
}

bool Translator::call_proc(const Call& call) {
  if (!call.keywords.empty() || !call.block.is_none()) return false;
  if (inline_proc(call)) return true;
  call_out(make(Op::CallBlock, followed_by({call.receiver}, call.arguments)), {});
  return true;
}

void Translator::call_primitive(CallSite& site) {
  const NativeFunction* primitive = find_primitive(site.name);
  if (primitive == nullptr) return exit(ExitReason::Interpreted);
  const std::vector<Node*> operands = get_all(site.operands, site.operand_count);
  if (Node* result = build_primitive(*this, site.name, operands)) return produce(result);
  if (const Code* block = site.name == "block_arity"_sym ? home_block().code : nullptr) {
    return produce(constant(Value::fixnum(arity_of(*block, false))));
  }
  explain(fmt::format("called the primitive {}", name_of(site.name)));
  Exposure exposure;
  if (primitive->effects == Effects::CallerFrame) expose(*frame, exposure);
  call_out(make(Op::CallPrimitive, followed_by({address_here(Question::OperandAt)}, operands)), exposure);
}

// Makes the current instruction's call as the interpreter would, through its site.
void Translator::call_generally() {
  const Insn& insn = frame->instruction();
  CallSite& site = *insn.call_site();
  std::vector<Node*> operands;
  if (insn.origin() != rtl::Opcode::Operate) {
    operands = get_all(site.operands, site.operand_count);
  } else if (site.operand_count != 0) {
    operands = {insn.has(rtl::kImmediate) ? constant(Value::fixnum(insn.c)) : get(insn.c)};
  }
  explain(fmt::format("left the lookup of {} until the call", name_of(site.name)));
  Node* receiver = get(insn.b);
  Exposure exposure;
  Node* block = nil();
  if (site.has_literal_block()) block = pass_block({.owner = frame, .code = literal_block(site)}, exposure);
  if (site.has(stack::kCallForwardsBlock)) block = pass_block(home_block(), exposure);
  const auto needs_frame = [](const CallTarget& target) {
    return target.method != nullptr && target.method->kind == MethodKind::Native &&
           target.method->native.effects == Effects::CallerFrame;
  };
  if (std::ranges::any_of(site.seen(), needs_frame)) expose(*frame, exposure);
  const bool may_reach_anything = site.name == "send"_sym || site.name == "__send__"_sym ||
                                  site.name == "public_send"_sym || site.target_count == 0 ||
                                  frame_readers != FrameReaders::UnderOwnNames;
  const bool defers = may_reach_anything && lacks_env(exposure);
  Node* node =
      make(Op::CallSite, followed_by({address_here(Question::OperandAt), get(rtl::kSelf), receiver, block}, operands));
  call_out(node, exposure, nullptr, defers);
}

// Leaves the current instruction to the runtime.
void Translator::execute(std::vector<Node*> operands, Areas writes, Exposure exposure) {
  Node* node =
      make(Op::Execute, followed_by({function.address(frame->code), address_here(Question::InstructionAt)}, operands));
  node->writes = writes;
  const rtl::Opcode origin = frame->instruction().origin();
  if (origin == rtl::Opcode::ToString || origin == rtl::Opcode::Interpolate) node->type = type::kString;
  call_out(node, exposure);
}

}  // namespace rvm::jit
