// Calling methods, and looking at the call that is being served.
#include "runtime/capi/api/api.h"
#include "runtime/core/library.h"
#include "runtime/core/reflection/binding.h"
#include "runtime/interp/arguments.h"
#include "runtime/interp/invoke.h"
#include "runtime/interp/lookup.h"

namespace rvm::capi {
namespace {

Block block_from(VALUE proc) {
  return proc.is_nil() || proc.bits == 0
             ? Block()
             : Block(proc.get().is_symbol() ? proc.get() : convert(proc, *classes.Proc, "to_proc"_sym));
}

Block block_to_pass() { return std::exchange(current_call().passes_block, false) ? current_call().block : Block(); }

Value call_super(const Call& call, Arguments arguments) {
  if (call.method == nullptr) raise_error(classes.RuntimeError, "super called outside of method");
  if (Method* next = find_super_method(class_of(call.self), *call.method))
    return try_invoke(*next, call.self, arguments);
  return finish(begin_missing(call.self, call.method->original_name, MissingReason::Super, arguments));
}

VALUE send_with_block(Module* klass, Symbol name, VALUE receiver, int count, const VALUE* values) {
  const Call& call = current_call();
  return guarded(
      [&] { return try_builtin(*klass, name, receiver, ValueList(count, values).arguments(0, call.block)); });
}

}  // namespace

RVM_API VALUE rb_funcallv_kw(VALUE receiver, ID name, int count, const VALUE* values, int keywords) {
  return guarded([&] { return try_call(receiver, name, ValueList(count, values).arguments(keywords)); });
}

RVM_API VALUE rb_funcallv(VALUE receiver, ID name, int count, const VALUE* values) {
  const Block block = block_to_pass();
  return guarded([&] {
    return finish(begin_send(receiver, name, Arguments{ValueList(count, values).values(), false, block}));
  });
}

RVM_API VALUE rb_funcall(VALUE receiver, ID name, int count, ...) {
  RVM_VARIABLE_ARGUMENTS(values, count);
  const Block block = block_to_pass();
  return guarded([&] { return try_call(receiver, name, {ValueList(count, values).values(), false, block}); });
}

RVM_API VALUE rb_funcall_with_block_kw(VALUE receiver, ID name, int count, const VALUE* values, VALUE proc,
                                       int keywords) {
  return guarded(
      [&] { return try_call_public(receiver, name, ValueList(count, values).arguments(keywords, block_from(proc))); });
}

RVM_API VALUE rb_funcall_with_block(VALUE receiver, ID name, int count, const VALUE* values, VALUE proc) {
  return rb_funcall_with_block_kw(receiver, name, count, values, proc, 0);
}

RVM_API VALUE rb_funcallv_public_kw(VALUE receiver, ID name, int count, const VALUE* values, int keywords) {
  return rb_funcall_with_block_kw(receiver, name, count, values, VALUE::nil(), keywords);
}

RVM_API VALUE rb_funcallv_public(VALUE receiver, ID name, int count, const VALUE* values) {
  return rb_funcallv_public_kw(receiver, name, count, values, 0);
}

RVM_API VALUE rb_funcall_passing_block_kw(VALUE receiver, ID name, int count, const VALUE* values, int keywords) {
  const Call& call = current_call();
  return guarded(
      [&] { return try_call_public(receiver, name, ValueList(count, values).arguments(keywords, call.block)); });
}

RVM_API VALUE rb_funcall_passing_block(VALUE receiver, ID name, int count, const VALUE* values) {
  return rb_funcall_passing_block_kw(receiver, name, count, values, 0);
}

RVM_API VALUE rb_apply(VALUE receiver, ID name, VALUE arguments) {
  return guarded([&] { return try_call(receiver, name, {Array::from(array_of(arguments).values()).values()}); });
}

RVM_API VALUE rb_check_funcall(VALUE receiver, ID name, int count, const VALUE* values) {
  return guarded([&] { return call_if_responds(receiver, name, ValueList(count, values).values()); });
}

RVM_API VALUE rb_check_funcall_kw(VALUE receiver, ID name, int count, const VALUE* values, int keywords) {
  const bool responds = quietly([&] { return responds_to(receiver, name, true); });
  return responds ? rb_funcallv_kw(receiver, name, count, values, keywords) : VALUE::undefined();
}

RVM_API int rb_obj_respond_to(VALUE object, ID name, int includes_private) {
  return quietly([&] { return responds_to(object, name, includes_private != 0); });
}

RVM_API int rb_respond_to(VALUE object, ID name) { return rb_obj_respond_to(object, name, 0); }

RVM_API VALUE rb_call_super_kw(int count, const VALUE* values, int keywords) {
  const Call& call = current_call();
  return guarded([&] { return call_super(call, ValueList(count, values).arguments(keywords, call.block)); });
}

RVM_API VALUE rb_call_super(int count, const VALUE* values) { return rb_call_super_kw(count, values, 0); }

RVM_API void rb_obj_call_init_kw(VALUE object, int count, const VALUE* values, int keywords) {
  const Call& call = current_call();
  guarded([&] { return try_call(object, "initialize"_sym, ValueList(count, values).arguments(keywords, call.block)); });
}

RVM_API void rb_obj_call_init(VALUE object, int count, const VALUE* values) {
  rb_obj_call_init_kw(object, count, values, 0);
}

RVM_API VALUE rb_class_new_instance_kw(int count, const VALUE* values, VALUE klass, int keywords) {
  const VALUE object = guarded([&] { return allocate_instance(module_of(klass)); });
  rb_obj_call_init_kw(object, count, values, keywords);
  return object;
}

RVM_API VALUE rb_class_new_instance(int count, const VALUE* values, VALUE klass) {
  return rb_class_new_instance_kw(count, values, klass, 0);
}

RVM_API VALUE rb_class_new_instance_pass_kw(int count, const VALUE* values, VALUE klass) {
  return rb_class_new_instance_kw(count, values, klass, current_call().has_keywords);
}

RVM_API VALUE rb_obj_instance_eval(int count, const VALUE* values, VALUE object) {
  return send_with_block(classes.BasicObject, "instance_eval"_sym, object, count, values);
}

RVM_API VALUE rb_obj_instance_exec(int count, const VALUE* values, VALUE object) {
  return send_with_block(classes.BasicObject, "instance_exec"_sym, object, count, values);
}

RVM_API VALUE rb_mod_module_eval(int count, const VALUE* values, VALUE module) {
  return send_with_block(classes.Module, "module_eval"_sym, module, count, values);
}

RVM_API VALUE rb_mod_module_exec(int count, const VALUE* values, VALUE module) {
  return send_with_block(classes.Module, "module_exec"_sym, module, count, values);
}

RVM_API VALUE rb_method_call(int count, const VALUE* values, VALUE method) {
  return send_with_block(classes.Method, "call"_sym, method, count, values);
}

RVM_API VALUE rb_method_call_with_block_kw(int count, const VALUE* values, VALUE method, VALUE proc, int keywords) {
  return rb_funcall_with_block_kw(method, "call"_sym, count, values, proc, keywords);
}

RVM_API VALUE rb_method_call_with_block(int count, const VALUE* values, VALUE method, VALUE proc) {
  return rb_method_call_with_block_kw(count, values, method, proc, 0);
}

RVM_API VALUE rb_proc_call_with_block_kw(VALUE proc, int count, const VALUE* values, VALUE block, int keywords) {
  return guarded(
      [&] { return try_yield(block_from(proc), ValueList(count, values).arguments(keywords, block_from(block))); });
}

RVM_API VALUE rb_proc_call_with_block(VALUE proc, int count, const VALUE* values, VALUE block) {
  return rb_proc_call_with_block_kw(proc, count, values, block, 0);
}

RVM_API VALUE rb_proc_call_kw(VALUE proc, VALUE arguments, int keywords) {
  quietly([&] { array_of(arguments); });
  const CArray& list = static_cast<ArrayMirror&>(Mirror::at(arguments)).fields;
  const auto* values = reinterpret_cast<const VALUE*>(list.elements);
  return rb_proc_call_with_block_kw(proc, static_cast<int>(list.length), values, VALUE::nil(), keywords);
}

RVM_API VALUE rb_proc_call(VALUE proc, VALUE arguments) { return rb_proc_call_kw(proc, arguments, 0); }

RVM_API int rb_keyword_given_p() { return current_call().has_keywords; }
RVM_API ID rb_frame_this_func() {
  return current_call().method != nullptr ? current_call().method->original_name : Symbol();
}
RVM_API ID rb_frame_callee() { return current_call().method != nullptr ? current_call().method->name : Symbol(); }

RVM_API VALUE rb_current_receiver() {
  return quietly([&call = current_call()] { return call.self; });
}

RVM_API int rb_frame_method_id_and_class(ID* name, VALUE* owner) {
  const Method* method = current_call().method;
  if (method == nullptr) return 0;
  if (name != nullptr) *name = method->original_name;
  if (owner != nullptr) *owner = quietly([&] { return method->owner; });
  return 1;
}

RVM_API const char* rb_sourcefile() {
  const Code* code = caller_activation().code;
  return code != nullptr ? code->script().path.c_str() : nullptr;
}

RVM_API int rb_sourceline() {
  const Activation caller = caller_activation();
  return caller.code != nullptr ? caller.code->line_at(caller.instruction) : 0;
}

RVM_API VALUE rb_binding_new() {
  return guarded([] { return &Binding::of_caller(); });
}

// What an extension evaluates as it loads is at the top level, not inside `require`.
RVM_API VALUE rb_eval_string(const char* source) {
  return guarded([&, is_loading = current_call().method == nullptr] {
    const Value binding = is_loading ? call(in_ruby("top_binding"_sym), "dup"_sym) : Value(Binding::of_caller());
    return call(binding, "eval"_sym, String::make(source), String::make("eval"));
  });
}

RVM_API VALUE rb_eval_cmd_kw(VALUE command, VALUE arguments, int keywords) {
  if (type_of(command) != Type::String) return rb_proc_call_kw(command, arguments, keywords);
  return guarded([&] { return call(in_ruby("top_binding"_sym), "eval"_sym, command); });
}

RVM_API VALUE rb_f_require(VALUE, VALUE feature) {
  return guarded(
      [&] { return call(internal_module("Features"_sym), "require"_sym, call(classes.File, "path"_sym, feature)); });
}

RVM_API VALUE rb_require_string(VALUE feature) { return rb_f_require(feature, feature); }

RVM_API VALUE rb_require(const char* feature) {
  return rb_require_string(allocating([&] { return &String::make(feature); }));
}

RVM_API void rb_load(VALUE path, int wraps) {
  guarded([&] { builtin(classes.Kernel, "load"_sym, main_object(), path, Value::boolean(wraps != 0)); });
}

RVM_API void rb_provide(const char* feature) {
  guarded([&] { in_ruby("provide"_sym, String::make(feature)); });
}

RVM_API int rb_provided(const char* feature) {
  return guarded([&] { return in_ruby("provided?"_sym, String::make(feature)).truthy(); });
}

}  // namespace rvm::capi
