// Taking a method's arguments apart.
#include "runtime/interp/arguments.h"
#include "runtime/capi/api/api.h"
#include "runtime/interp/env.h"

namespace rvm::capi {
namespace {

enum KeywordRule : int { kAsCalled, kAlways, kLastHash = 3 };

// The format of rb_scan_args, such as "11*:&".
struct Parameters {
  explicit Parameters(const char* format) {
    const auto digit = [&] { return is_digit(*format) ? *format++ - '0' : 0; };
    const auto mark = [&](char wanted) { return *format == wanted && ++format != nullptr; };
    leading = digit();
    optional = digit();
    has_rest = mark('*');
    trailing = digit();
    has_keywords = mark(':');
    has_block = mark('&');
    if (*format != '\0') raise_error(&fatal_class(), "bad scan arg format: {}", format);
  }

  int leading, optional, trailing;
  bool has_rest, has_keywords, has_block;
};

int scan(const Call& call, int rule, int count, const VALUE* values, const Parameters& parameters, va_list places) {
  const auto store = [&](VALUE value) {
    if (VALUE* place = va_arg(places, VALUE*)) *place = value;
  };
  VALUE keywords = VALUE::nil();
  if (parameters.has_keywords && count > 0) {
    const bool is_hash = type_of(values[count - 1]) == Type::Hash;
    if (rule == kAsCalled ? call.has_keywords : rule == kAlways || is_hash) keywords = hash_of(values[--count]).copy();
  }
  const int least = parameters.leading + parameters.trailing;
  const int most = parameters.has_rest ? kUnlimited : least + parameters.optional;
  if (count < least || (most != kUnlimited && count > most)) raise_argument_count(count, least, most);

  const VALUE* const trailing = values + count - parameters.trailing;
  for (int index = 0; index < parameters.leading + parameters.optional; ++index)
    store(values < trailing ? *values++ : VALUE::nil());
  if (parameters.has_rest) store(Array::from(ValueList(trailing - values, values).values()));
  for (int index = 0; index < parameters.trailing; ++index) store(trailing[index]);
  if (parameters.has_keywords) store(keywords);
  if (parameters.has_block) store(Value::or_nil(call.block.to_proc()));
  return count;
}

// Takes out of the Hash what it stores. A negative count of optional keywords allows others.
int take_keywords(Hash& given, const ID* names, int required, int optional, VALUE* values) {
  const bool allows_others = optional < 0;
  const int wanted = required + (allows_others ? -1 - optional : optional);
  Array& missing = Array::make();
  Hash& others = given.copy();
  int found = 0;
  for (int index = 0; index < wanted; ++index) {
    const Symbol name = names[index];
    const Value value = others.erase(name);
    if (values != nullptr) given.erase(name);
    if (values != nullptr) values[index] = value;
    if (value.is_unset() && index < required) missing.push(name);
    found += value.is_unset() ? 0 : 1;
  }
  if (!missing.empty()) raise_keyword_error("missing", missing);
  if (!allows_others && !others.empty())
    raise_keyword_error("unknown", to_array(builtin(classes.Hash, "keys"_sym, others)));
  return found;
}

}  // namespace

RVM_API int rb_scan_args_kw(int rule, int count, const VALUE* values, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(places, format);
  return quietly([&, &call = current_call()] { return scan(call, rule, count, values, Parameters(format), places); });
}

RVM_API int rb_scan_args(int count, const VALUE* values, const char* format, ...) {
  RVM_VARIABLE_ARGUMENTS(places, format);
  return quietly(
      [&, &call = current_call()] { return scan(call, kAsCalled, count, values, Parameters(format), places); });
}

RVM_API int rb_get_kwargs(VALUE keywords, const ID* names, int required, int optional, VALUE* values) {
  return quietly([&] {
    return take_keywords(keywords.truthy() ? hash_of(keywords) : Hash::make(), names, required, optional, values);
  });
}

RVM_API VALUE rb_extract_keywords(VALUE* hash) {
  return guarded([&] {
    Hash& given = hash_of(*hash);
    Hash* parts[2] = {};
    for (const auto entry : given) {
      Hash*& part = parts[entry.key.is_symbol() ? 0 : 1];
      if (part == nullptr) part = &Hash::make();
      part->store(entry.key, entry.value);
    }
    *hash = Value(parts[1]);
    return given.empty() ? Value(given) : Value(parts[0]);
  });
}

RVM_API int rb_opts_exception_p(VALUE options, int otherwise) {
  return quietly([&] {
    const Value given = options.is_nil() ? Value::unset() : hash_of(options).find("exception"_sym);
    if (given.is_unset()) return otherwise != 0;
    if (!given.is_true() && !given.is_false())
      raise_error(classes.ArgumentError, "expected true or false as exception: {}", inspect(given));
    return given.is_true();
  });
}

RVM_API void rb_error_arity(int count, int least, int most) {
  leave_by([&] { raise_argument_count(count, least, most); });
}

}  // namespace rvm::capi
