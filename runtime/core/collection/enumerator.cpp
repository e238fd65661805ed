// An Enumerator is a plain object with hidden variables; enumerator.rb has its methods.
#include "runtime/core/collection/enumerator.h"

#include "runtime/core/collection/collection.h"
#include "runtime/interp/activations.h"
#include "runtime/interp/code.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

// The name by which the core method that is running was called, if that is an alias of this one.
Symbol called_name(Symbol name) {
  const Code* code = current_activation().code;
  const Method* method = code != nullptr && code->is_core() ? code->method() : nullptr;
  return method != nullptr && method->original_name == name ? method->name : name;
}

Value assemble(Value receiver, Value name, Value arguments, Value keywords, Value size) {
  // What a lazy enumerator makes is lazy too.
  const bool lazy = receiver.is<Object>() && !find_ivar(receiver, "@__shown"_sym).is_unset();
  const Value enumerator = allocate_object(lazy ? real_class_of(receiver) : *classes.Enumerator);
  if (lazy) set_ivar(enumerator, "@__shown"_sym, Array::of(receiver, name, arguments));
  set_ivar(enumerator, "@__receiver"_sym, receiver);
  set_ivar(enumerator, "@__method"_sym, name);
  set_ivar(enumerator, "@__arguments"_sym, arguments);
  set_ivar(enumerator, "@__keywords"_sym, keywords);
  set_ivar(enumerator, "@__size"_sym, size);
  return enumerator;
}

}  // namespace

Value make_enumerator(Value receiver, Symbol name, Values arguments, Value size) {
  return assemble(receiver, called_name(name), Array::from(arguments), Value::nil(), size);
}

// A Symbol as the size names the method of the receiver that knows it.
Value make_sized_enumerator(Value receiver, Symbol name, Values arguments) {
  return make_enumerator(receiver, name, arguments, "size"_sym);
}

void define_enumerator() {
  define_primitive("make_enumerator", [](Value receiver, Symbol name, Value arguments, Value keywords, Value size) {
    return assemble(receiver, called_name(name), arguments, keywords, size);
  });
  define_primitive("sized_enumerator", make_sized_enumerator);
  define_primitive("allocate_plain", allocate_plain_object);
  define_primitive("set_stop_result", [](Value stop, Value result) { set_ivar(stop, "@__result"_sym, result); });
  define_primitive("enumerator", [](Value receiver, Symbol name, Values arguments) {
    return make_enumerator(receiver, name, arguments);
  });
  define_primitive("enumerator_with_size", [](Value receiver, Symbol name, Value size, Values arguments) {
    return make_enumerator(receiver, name, arguments, size);
  });
}

}  // namespace rvm
