// What the files of the API share. Each defines CRuby's functions for one subject, under their own names.
//
// A function that only sends a method is a row of sends.def, and one that is simpler in Ruby is in support.rb.
#pragma once

#include <sys/time.h>

#include <algorithm>
#include <cstdarg>

#include "runtime/capi/boundary/boundary.h"
#include "runtime/capi/mirror/encodings.h"
#include "runtime/core/encoding/text.h"
#include "runtime/object/hash.h"

namespace rvm::capi {

using AnyFunction = void (*)();
using UnaryFunction = VALUE (*)(VALUE);
using BlockFunction = VALUE (*)(VALUE first, VALUE data, int count, const VALUE* all, VALUE block);

// What the callback of an iteration answers.
enum Verdict : int { kContinue, kStop, kDelete };

void start_api();                             // Before the first extension.
void export_variable(std::string_view name);  // Fills in such a variable as rb_cDir, if this names one.
void export_builtin_classes();
void start_data_objects();
void complete_digest_plug_ins();                                               // After an extension's Init.
void mark_in_c(Tracer& tracer, void (*mark_contents)(void*), void* contents);  // It may call rb_gc_mark.
void register_address(const VALUE* variable);
Module& fatal_class();
extern Effects effects_of_new_methods;

// VALUEs from C, translated where the collector sees them.
class ValueList {
 public:
  ValueList(long count, const VALUE* given) : ValueList(count, [&] { return *given++; }) {}
  ValueList(long count, va_list given) : ValueList(count, [&] { return va_arg(given, VALUE); }) {}
  ValueList(const ValueList&) = delete;

  Values values() const { return values_; }
  // `keywords` is RB_NO_KEYWORDS, RB_PASS_KEYWORDS or its like.
  Arguments arguments(int keywords = 0, Block block = {});

 private:
  static constexpr long kInPlace = 6;

  template <std::invocable Next>
  ValueList(long count, const Next& next) {
    Value* room = count <= kInPlace ? in_place_ : room_for(count);
    for (long index = 0; index < count; ++index) room[index] = next();
    values_ = {room, static_cast<size_t>(std::max(count, 0L))};
  }
  static Value* room_for(long count);

  std::span<Value> values_;
  Value in_place_[kInPlace];
};

// The same in the other direction. The buffer is the collector's, and keeps what it holds alive from a native stack.
VALUE* translate(Values values, std::span<VALUE> in_place);

// Calls the method that the class has built in, whatever the receiver's class or the program has put in its place.
Value try_builtin(Module& klass, Symbol name, Value receiver, const Arguments& arguments);
template <class... Parameters>
Value builtin(Module* klass, Symbol name, Value receiver, const Parameters&... arguments) {
  const Value values[] = {Value(arguments)..., Value()};
  return checked(try_builtin(*klass, name, receiver, {Values(values, sizeof...(arguments))}));
}

Value support_module();  // Of support.rb.
template <class... Parameters>
Value in_ruby(Symbol name, const Parameters&... arguments) {
  return call(support_module(), name, arguments...);
}

Module& module_at(std::string_view path);  // Such as "File::Stat".

[[noreturn]] void raise_unexpected_type(Value value, Type expected);
template <class T>
T& expect(Value value, Type type) {
  if (!value.is<T>()) raise_unexpected_type(value, type);
  return value.as<T>();
}
inline String& string_of(VALUE value) { return expect<String>(value, Type::String); }
inline Array& array_of(VALUE value) { return expect<Array>(value, Type::Array); }
inline Hash& hash_of(VALUE value) { return expect<Hash>(value, Type::Hash); }
inline Module& module_of(VALUE value) { return expect<Module>(value, Type::Class); }

inline double seconds_of(timeval time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}
inline Value integer(long number) { return Value::integer(number); }
inline String& binary_string(std::string_view text) { return String::make(text, EncodingId::Binary); }
String& string_with_room(std::string_view text, EncodingId encoding);  // For the terminator that C will want.
const char* lasting_text(std::string_view text);                       // Terminated, and never freed.

// As printf, with PRIsVALUE. The result is binary unless a VALUE's text says otherwise.
String& format_for_c(const char* format, va_list arguments, EncodingId encoding = EncodingId::Binary);
Value make_error(Value klass, String& message);

// A Proc that calls the function, in which rb_yield goes to the block of `outer`.
Proc& make_proc(const Call& outer, BlockFunction function, VALUE data, Value break_tag = {});
// A Proc for a callback of another form, which `adapter` calls.
Proc& make_proc(AnyFunction function, void* data, Value (*adapter)(AnyFunction, void*, const Arguments&));

}  // namespace rvm::capi

// Another name for a function of the same file.
#define RVM_ALIAS(name, existing) RVM_API decltype(existing) name [[gnu::alias(#existing)]]

// The arguments after `last`, as `name`. An API function may be left by a jump, and va_end does nothing where rvm runs.
#define RVM_VARIABLE_ARGUMENTS(name, last) \
  va_list name;                            \
  va_start(name, last)
