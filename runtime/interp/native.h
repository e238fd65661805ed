// Defining native methods from ordinary C++ functions.
//
// The first parameter is the receiver, as a Value, a Symbol, a double, or a reference to its C++ type. The types of
// the others give the arity and the conversions, which happen from left to right:
//
//   Value                     anything                    std::optional<T>  may be omitted; T& is written T*
//   long, int, double         to_int, to_int, any number  Values            the remaining arguments
//   bool                      its truth                   Keywords          the keywords, if any were passed
//   Symbol                    a Symbol or a String        Block             the block
//   String&, Array&, Hash&    to_str, to_ary, to_hash     const Arguments&  everything, unchecked
//   any other T&              that C++ type, or TypeError
//
// The result is a Value (unwind included), void or an empty optional or a null pointer for nil, a bool, a number, a
// Symbol, a heap object, or a std::string in UTF-8. One small adapter is instantiated for each distinct signature.
#pragma once

#include <optional>
#include <string>

#include "runtime/interp/call.h"
#include "runtime/interp/convert.h"
#include "runtime/object/string.h"

namespace rvm {

// The keywords passed to a native method.
struct Keywords {
  Hash* hash = nullptr;

  Value get(Symbol name) const;                                // Unset if it was not passed.
  void allow_only(std::initializer_list<Symbol> names) const;  // Raises ArgumentError for any other.
};

namespace native {

template <class T>
T& expect(Value value) {
  if (!value.is<T>()) {
    if constexpr (requires { T::kName; }) raise_wrong_type(value, T::kName);
    raise_wrong_type(value, "another type");
  }
  return value.as<T>();
}

template <class T>
T from_value(Value value) {
  using Bare = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<Bare, Value>) {
    return value;
  } else if constexpr (std::is_same_v<Bare, long>) {
    return to_long(value);
  } else if constexpr (std::is_same_v<Bare, int>) {
    return to_int32(value);
  } else if constexpr (std::is_same_v<Bare, double>) {
    return value.is_flonum() ? value.as_float() : to_double(value);
  } else if constexpr (std::is_same_v<Bare, bool>) {
    return value.truthy();
  } else if constexpr (std::is_same_v<Bare, Symbol>) {
    return value.is_symbol() ? value.as_symbol() : to_symbol(value);
  } else if constexpr (std::is_same_v<Bare, String>) {
    return value.is<String>() ? value.as<String>() : to_string(value);
  } else if constexpr (std::is_same_v<Bare, Array>) {
    return value.has_kind(Kind::Array) ? value.as<Bare>() : to_array(value);
  } else if constexpr (std::is_same_v<Bare, Hash>) {
    return value.is<Bare>() ? value.as<Bare>() : to_hash(value);
  } else {
    return expect<Bare>(value);
  }
}

template <class T>
Value to_value(T&& result) {
  using Bare = std::remove_cvref_t<T>;
  if constexpr (std::is_same_v<Bare, bool>) {
    return Value::boolean(result);
  } else if constexpr (std::is_integral_v<Bare>) {
    return Value::integer(static_cast<long>(result));
  } else if constexpr (std::is_floating_point_v<Bare>) {
    return Value::real(result);
  } else if constexpr (std::is_pointer_v<Bare>) {
    return Value::or_nil(result);
  } else if constexpr (std::is_same_v<Bare, std::string> || std::is_same_v<Bare, std::string_view>) {
    return String::make(result);
  } else if constexpr (requires { result.has_value(); }) {
    return result ? to_value(*result) : Value::nil();
  } else {
    return Value(result);
  }
}

// Hands out the arguments of one call to the parameters in turn.
struct Reader {
  const Arguments& arguments;
  size_t count;
  size_t next = 0;

  template <class T>
  T take() {
    if constexpr (std::is_same_v<T, const Arguments&>) {
      return arguments;
    } else if constexpr (std::is_same_v<T, Block>) {
      return arguments.block;
    } else if constexpr (std::is_same_v<T, Keywords>) {
      return {arguments.has_keywords ? reinterpret_cast<Hash*>(arguments.values.back().heap()) : nullptr};
    } else if constexpr (std::is_same_v<T, Values>) {
      return arguments.values.subspan(next, count - next);
    } else if constexpr (std::is_pointer_v<T>) {
      return next < count ? &take<std::remove_pointer_t<T>&>() : nullptr;
    } else if constexpr (requires(T optional) { optional.has_value(); }) {
      return next < count ? T(take<typename T::value_type>()) : std::nullopt;
    } else {
      return from_value<T>(arguments.values[next++]);
    }
  }
};

template <class T>
constexpr bool kIsOptional = std::is_pointer_v<T> || requires(T optional) {
  optional.has_value();
};
template <class T>
constexpr bool kIsRest = std::is_same_v<T, Values> || std::is_same_v<T, const Arguments&>;
template <class T>
constexpr bool kIsRequired =
    !kIsOptional<T> && !kIsRest<T> && !std::is_same_v<T, Block> && !std::is_same_v<T, Keywords>;

// Braces evaluate their arguments in order, which the parentheses of a call do not promise.
template <class Result, class... Parameters>
struct Invocation {
  Invocation(Result (*function)(Parameters...), Parameters... parameters) {
    if constexpr (std::is_void_v<Result>) {
      function(parameters...);
    } else {
      result = to_value(function(parameters...));
    }
  }
  Value result;
};

template <class... Parameters>
struct Signature {
  static constexpr int kLeast = (0 + ... + kIsRequired<Parameters>);
  static constexpr int kMost = (... || kIsRest<Parameters>) ? kUnlimited : (kLeast + ... + kIsOptional<Parameters>);
  static constexpr bool kTakesKeywords = (... || std::is_same_v<Parameters, Keywords>);
  static constexpr int8_t kArity = kLeast == kMost && !kTakesKeywords ? kLeast : -1;

  static Reader check(const Arguments& arguments) {
    const size_t count = arguments.values.size() - (kTakesKeywords && arguments.has_keywords ? 1 : 0);
    const int given = static_cast<int>(count);
    if (given < kLeast || (kMost != kUnlimited && given > kMost)) raise_argument_count(count, kLeast, kMost);
    return {arguments, count};
  }

  template <class Result, class Self>
  static Value call_method(NativeFunction::Erased erased, Value self, const Arguments& arguments) {
    [[maybe_unused]] Reader reader = check(arguments);
    const auto function = reinterpret_cast<Result (*)(Self, Parameters...)>(erased);
    return Invocation<Result, Self, Parameters...>{function, from_value<Self>(self), reader.take<Parameters>()...}
        .result;
  }

  template <class Result>
  static Value call_function(NativeFunction::Erased erased, Value, const Arguments& arguments) {
    [[maybe_unused]] Reader reader = check(arguments);
    const auto function = reinterpret_cast<Result (*)(Parameters...)>(erased);
    return Invocation<Result, Parameters...>{function, reader.take<Parameters>()...}.result;
  }
};

template <class Result, class Self, class... Parameters>
NativeFunction method(Result (*function)(Self, Parameters...), Effects effects) {
  using Types = Signature<Parameters...>;
  return {Types::template call_method<Result, Self>, reinterpret_cast<NativeFunction::Erased>(function), Types::kArity,
          effects};
}

template <class Result, class... Parameters>
NativeFunction function(Result (*function)(Parameters...), Effects effects) {
  using Types = Signature<Parameters...>;
  return {Types::template call_function<Result>, reinterpret_cast<NativeFunction::Erased>(function), Types::kArity,
          effects};
}

}  // namespace native

// Each `function` below is a function or a lambda that captures nothing. A name is read late, so it has to last.
class ClassBuilder {
 public:
  explicit ClassBuilder(Module& module) : module_(module) {}
  explicit ClassBuilder(Module* module) : module_(*module) {}

  Module& module() const { return module_; }
  ClassBuilder singleton() const;

  template <class Function>
  void method(const char* name, Function function, Effects effects = Effects::Anything) {
    add(name, native::method(+function, effects), Visibility::Public);
  }
  template <class Function>
  void private_method(const char* name, Function function, Effects effects = Effects::Anything) {
    add(name, native::method(+function, effects), Visibility::Private);
  }
  // The C++ function has no parameter for the receiver.
  template <class Function>
  void module_function(const char* name, Function function, Effects effects = Effects::Anything) {
    add(name, native::function(+function, effects), Visibility::Private);
    singleton_function(name, function, effects);
  }
  template <class Function>
  void singleton_function(const char* name, Function function, Effects effects = Effects::Anything) {
    singleton().add(name, native::function(+function, effects), Visibility::Public);
  }

  void add(const char* name, const NativeFunction& function, Visibility visibility);
  void alias(const char* name, const char* existing);
  void undefine(const char* name);
  void constant(const char* name, Value value);
  void include(Module* mixin);
  void allocator(Value (*allocate)(Module& klass));  // Null forbids allocation.

 private:
  Module& module_;
};

// A function that core Ruby files call as `Primitive.name(...)`, with positional arguments only. It has no frame of
// its own, no receiver and no block.
void add_primitive(const char* name, const NativeFunction& function);
const NativeFunction* find_primitive(Symbol name);

template <class Function>
void define_primitive(const char* name, Function function, Effects effects = Effects::Anything) {
  add_primitive(name, native::function(+function, effects));
}

}  // namespace rvm
