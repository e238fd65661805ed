// Yielding, and blocks and Procs that are written in C.
#include "runtime/capi/api/api.h"
#include "runtime/core/reflection/callables.h"
#include "runtime/interp/invoke.h"

namespace rvm::capi {
namespace {

using Adapter = Value (*)(AnyFunction function, void* data, const Arguments& arguments);

// What a Proc forwards `call` to.
struct Callback : Native {
  static constexpr bool kHasBarriers = true;

  void trace(Tracer& tracer) const {
    tracer.mark({{outer.self, outer.method, outer.block.handler(), outer.break_tag}});
    tracer.mark_conservatively(&data, &data + 1);  // It may be a VALUE, or any pointer.
  }

  AnyFunction function = nullptr;
  void* data = nullptr;
  Adapter adapter = nullptr;  // Null for a block function.
  Call outer;
};

Value run_callback(Callback& callback, const Arguments& arguments) {
  if (callback.adapter != nullptr) return callback.adapter(callback.function, callback.data, arguments);
  Call call = callback.outer;
  call.has_keywords = arguments.has_keywords;
  VALUE in_place[4];
  const VALUE* values = translate(arguments.values, in_place);
  const auto count = static_cast<int>(arguments.values.size());
  const VALUE block = Value::or_nil(arguments.block.to_proc());
  const auto function = reinterpret_cast<BlockFunction>(callback.function);
  const auto data = __builtin_bit_cast(VALUE, callback.data);
  return call_from_ruby(call,
                        [&] { return function(count > 0 ? values[0] : VALUE::nil(), data, count, values, block); });
}

Callback& make_callback(AnyFunction function, void* data) {
  static Module& klass = []() -> Module& {
    Module& made = make_class(*classes.BasicObject);
    heap::pin(made);
    ClassBuilder(made).method("call", run_callback, Effects::Relay);
    return made;
  }();
  auto& callback = make<Callback>(klass);
  callback.function = function;
  callback.data = data;
  return callback;
}

Proc& proc_for(Callback& callback) {
  Proc& proc = Proc::make_forwarding(callback);
  proc.lambda = false;
  return proc;
}

VALUE yield(int count, const VALUE* values, int keywords) {
  const Call& call = current_call();
  return guarded([&] { return finish(begin_block(call.block, ValueList(count, values).arguments(keywords))); });
}

// rb_iter_break ends the call that the block was given to.
template <class Send>
Value with_c_block(const Call& call, BlockFunction function, VALUE data, const Send& send) {
  if (function == nullptr) return send(call.block);
  const Value tag = Array::make();
  const Value result = send(Block(make_proc(call, function, data, tag)));
  const bool was_broken =
      result.is_unwind() && pending_unwind.reason == Unwind::Reason::Throw && pending_unwind.tag == tag;
  return was_broken ? pending_unwind.value : result;
}

Value size_in_c(AnyFunction function, void*, const Arguments& arguments) {
  const VALUE object = arguments.values[0];
  const VALUE list = arguments.values[1];
  const VALUE enumerator = arguments.values[2];
  const auto size = reinterpret_cast<VALUE (*)(VALUE, VALUE, VALUE)>(function);
  return call_from_ruby({}, [&] { return size(object, list, enumerator); });
}

}  // namespace

Proc& make_proc(const Call& outer, BlockFunction function, VALUE data, Value break_tag) {
  Callback& callback = make_callback(reinterpret_cast<AnyFunction>(function), __builtin_bit_cast(void*, data));
  callback.outer = {outer.self, outer.method, Block(Value::or_nil(outer.block.to_proc())), false, break_tag};
  return proc_for(callback);
}

Proc& make_proc(AnyFunction function, void* data, Adapter adapter) {
  Callback& callback = make_callback(function, data);
  callback.adapter = adapter;
  return proc_for(callback);
}

RVM_API int rb_block_given_p() { return static_cast<bool>(current_call().block); }

RVM_API void rb_need_block() {
  if (!current_call().block) leave_by([] { raise_local_jump("no block given (yield)", "noreason"_sym, Value::nil()); });
}

RVM_API VALUE rb_block_proc() {
  return allocating([&call = current_call()] {
    if (!call.block) raise_error(classes.ArgumentError, "tried to create Proc object without a block");
    return call.block.to_proc();
  });
}

RVM_API VALUE rb_block_lambda() {
  const bool is_literal = current_call().block.literal() != nullptr;
  const VALUE proc = rb_block_proc();
  if (!is_literal) return proc;
  return allocating([&] {
    Proc& lambda = copy_proc(proc.get().as<Proc>(), *classes.Proc);
    lambda.lambda = true;
    return &lambda;
  });
}

RVM_API VALUE rb_yield(VALUE value) { return yield(value.is_undefined() ? 0 : 1, &value, 0); }
RVM_API VALUE rb_yield_values2(int count, const VALUE* values) { return yield(count, values, 0); }
RVM_API VALUE rb_yield_values_kw(int count, const VALUE* values, int keywords) {
  return yield(count, values, keywords);
}

RVM_API VALUE rb_yield_values(int count, ...) {
  RVM_VARIABLE_ARGUMENTS(values, count);
  return guarded([&, &call = current_call()] { return try_yield(call.block, {ValueList(count, values).values()}); });
}

RVM_API VALUE rb_yield_splat(VALUE list) {
  return guarded([&, &call = current_call()] {
    const Array* values = try_to_array(list);
    if (values == nullptr) raise_error(classes.ArgumentError, "not an array");
    return try_yield(call.block, {Array::from(values->values()).values()});
  });
}

RVM_API VALUE rb_yield_block(VALUE, VALUE, int count, const VALUE* values, VALUE) {
  return yield(count, values, current_call().has_keywords);
}

RVM_API VALUE rb_block_call_kw(VALUE receiver, ID name, int count, const VALUE* values, BlockFunction function,
                               VALUE data, int keywords) {
  return guarded([&, &call = current_call()] {
    const auto send = [&](Block block) {
      return try_call(receiver, name, ValueList(count, values).arguments(keywords, block));
    };
    return with_c_block(call, function, data, send);
  });
}

RVM_API VALUE rb_block_call(VALUE receiver, ID name, int count, const VALUE* values, BlockFunction function,
                            VALUE data) {
  return rb_block_call_kw(receiver, name, count, values, function, data, 0);
}

RVM_API VALUE rb_each(VALUE receiver) { return rb_block_call(receiver, "each"_sym, 0, nullptr, nullptr, {}); }

RVM_API VALUE rb_iterate(UnaryFunction iterator, VALUE argument, BlockFunction function, VALUE data) {
  return guarded([&, &call = current_call()] {
    return with_c_block(call, function, data, [&](Block block) {
      return call_from_ruby({.self = call.self, .method = call.method, .block = block, .passes_block = true},
                            [&] { return iterator(argument); });
    });
  });
}

RVM_API void rb_iter_break_value(VALUE value) {
  leave_by([&, tag = current_call().break_tag] {
    if (tag.is_nil()) raise_local_jump("break from proc-closure", "break"_sym, value);
    return begin_unwind({Unwind::Reason::Throw, value, tag});
  });
}

RVM_API void rb_iter_break() { rb_iter_break_value(VALUE::nil()); }

RVM_API VALUE rb_proc_new(BlockFunction function, VALUE data) {
  return allocating([&, &call = current_call()] { return &make_proc(call, function, data); });
}

RVM_API int rb_proc_arity(VALUE proc) {
  return quietly([&] { return to_int32(builtin(classes.Proc, "arity"_sym, proc)); });
}

RVM_API VALUE rb_enumeratorize_with_size_kw(VALUE object, VALUE name, int count, const VALUE* values, AnyFunction size,
                                            int keywords) {
  return guarded([&] {
    ValueList list(count, values);
    const Arguments arguments = list.arguments(keywords);
    const Value sizer = size != nullptr ? Value(make_proc(size, nullptr, size_in_c)) : Value::nil();
    return in_ruby("enumerator"_sym, object, name, Array::from(arguments.values),
                   Value::boolean(arguments.has_keywords), sizer);
  });
}

RVM_API VALUE rb_enumeratorize_with_size(VALUE object, VALUE name, int count, const VALUE* values, AnyFunction size) {
  return rb_enumeratorize_with_size_kw(object, name, count, values, size, current_call().has_keywords);
}

RVM_API VALUE rb_enumeratorize(VALUE object, VALUE name, int count, const VALUE* values) {
  return rb_enumeratorize_with_size(object, name, count, values, nullptr);
}

RVM_API VALUE rb_enum_values_pack(int count, const VALUE* values) {
  if (count <= 1) return count == 1 ? values[0] : VALUE::nil();
  return allocating([&] { return &Array::from(ValueList(count, values).values()); });
}

}  // namespace rvm::capi
