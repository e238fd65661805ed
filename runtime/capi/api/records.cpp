// Structs, Ranges and Times.
#include <sys/time.h>

#include <climits>
#include <cmath>

#include "runtime/capi/api/api.h"
#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/struct.h"
#include "runtime/core/numeric/exact.h"
#include "runtime/core/time/time.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/name_error.h"
#include "runtime/object/bignum.h"

namespace rvm::capi {
namespace {

constexpr long kBillion = 1'000'000'000;

struct SequenceParts {
  VALUE first;
  VALUE last;
  VALUE step;
  int is_exclusive;
};

// The list ends with a null pointer.
Array& member_names(va_list names) {
  Array& members = Array::make();
  while (const char* name = va_arg(names, const char*)) members.push(intern(name));
  return members;
}

Value kept(Value klass) {
  heap::pin(klass);
  return klass;
}

// `strictness` 0 cuts the stretch to the length, 1 raises if it starts before, and 2 does both and raises for one
// after.
// With nothing to show, it never raises.
Value locate(const Array& parts, long* start, long* count, long length, int strictness, Value shown) {
  long first = parts[0].is_nil() ? 0 : to_long(parts[0]);
  long last = parts[1].is_nil() ? -1 : to_long(parts[1]);
  if (first < 0) first += length;
  if (last < 0) last += length;
  if (parts[1].is_nil() || !parts.at(-1).truthy()) ++last;
  if (first < 0 || (strictness != 1 && first > length)) {
    if (strictness != 0 && !shown.is_nil()) raise_error(classes.RangeError, "{} out of range", inspect(shown));
    return Value::nil();
  }
  *start = first;
  *count = std::max((strictness != 1 ? std::min(last, length) : last) - first, 0L);
  return Value::boolean(true);
}

timespec to_timespec(Value time, bool is_interval) {
  const char* wanted = is_interval ? "time interval" : "time";
  Value nanoseconds;
  if (time.is<Time>() && !is_interval) {
    nanoseconds = exact_floor(time.as<Time>().nanoseconds());
  } else if (time.is_float() && !(std::abs(time.as_float()) < 0x1p63)) {
    raise_error(std::isfinite(time.as_float()) ? classes.RangeError : classes.FloatDomainError, "{} out of Time range",
                inspect(time));
  } else if (!time.is<String>() && !time.is_nil() && responds_to(time, "divmod"_sym)) {
    nanoseconds = exact_round(exact_multiply(to_exact_number(time), integer(kBillion)));
  } else {
    raise_error(classes.TypeError, "can't convert {} into {}", class_name_of(time), wanted);
  }
  if (is_interval && integer_sign(nanoseconds) < 0)
    raise_error(classes.ArgumentError, "time interval must not be negative");
  const std::optional<long> seconds = integer_as_long(integer_divide(nanoseconds, integer(kBillion)));
  if (!seconds) raise_error(time.is<Time>() ? classes.ArgumentError : classes.RangeError, "time out of system range");
  return {*seconds, integer_modulo(nanoseconds, integer(kBillion)).as_fixnum()};
}

timeval to_timeval(timespec time) { return {time.tv_sec, time.tv_nsec / 1000}; }

Time& make_time(long seconds, Value nanoseconds, Zone zone) {
  const Value total = integer_add(integer_multiply(integer(seconds), integer(kBillion)), nanoseconds);
  return make<Time>(*classes.Time).place(total, zone);
}

}  // namespace

RVM_API VALUE rb_struct_define(const char* name, ...) {
  RVM_VARIABLE_ARGUMENTS(names, name);
  return guarded([&] {
    return kept(
        in_ruby("define_struct"_sym, name != nullptr ? Value(String::make(name)) : Value::nil(), member_names(names)));
  });
}

RVM_API VALUE rb_struct_define_under(VALUE outer, const char* name, ...) {
  RVM_VARIABLE_ARGUMENTS(names, name);
  return guarded([&] {
    const Value existing = load_constant(module_of(outer), intern(name), {.inherit = false, .reach_object = false});
    if (!existing.is_unset()) {
      if (existing.is<Module>() && existing.as<Module>().superclass == classes.Struct) return kept(existing);
      raise_error(classes.TypeError, "superclass mismatch for class {}", name);
    }
    const Value klass = in_ruby("define_struct"_sym, Value::nil(), member_names(names));
    assign_constant(module_of(outer), intern(name), klass);
    return kept(klass);
  });
}

RVM_API VALUE rb_data_define(VALUE superclass, ...) {
  RVM_VARIABLE_ARGUMENTS(names, superclass);
  return guarded([&] {
    Module& data = module_at("Data");
    return kept(checked(try_builtin(class_of(data), "define"_sym, superclass.bits != 0 ? module_of(superclass) : data,
                                    {member_names(names).values()})));
  });
}

RVM_API VALUE rb_struct_new(VALUE klass, ...) {
  RVM_VARIABLE_ARGUMENTS(values, klass);
  return guarded([&] {
    const Value object = allocate_instance(module_of(klass));
    checked(try_call(object, "initialize"_sym, {ValueList(members_of(object).size(), values).values()}));
    return object;
  });
}

RVM_API VALUE rb_struct_alloc(VALUE klass, VALUE values) {
  return guarded([&] { return try_call(klass, "new"_sym, {Array::from(array_of(values).values()).values()}); });
}

RVM_API VALUE rb_struct_alloc_noinit(VALUE klass) {
  return guarded([&] { return allocate_instance(module_of(klass)); });
}

RVM_API VALUE rb_struct_initialize(VALUE object, VALUE values) {
  return guarded([&] {
    const Array& given = array_of(values);
    const long count = members_of(object).size();
    check_not_frozen(object);
    if (given.size() > count) raise_error(classes.ArgumentError, "struct size differs");
    for (long index = 0; index < count; ++index) set_ivar(object, struct_slot_name(index), given.at(index));
    if (!is_kind_of(object, *classes.Struct)) freeze(object);
    return Value::nil();
  });
}

RVM_API VALUE rb_struct_members(VALUE object) {
  return guarded([&] { return &Array::from(members_of(object).values()); });
}

RVM_API VALUE rb_struct_size(VALUE object) {
  return quietly([&] { return integer(object.get().is<Range>() ? 3 : members_of(object).size()); });
}

// A Range and a Data are structs to C as well.
RVM_API VALUE rb_struct_aref(VALUE object, VALUE index) {
  return quietly([&] {
    const auto* range = object.get().try_as<Range>();
    if (range != nullptr)
      return Array::of(range->first(), range->last(), Value::boolean(range->exclusive())).at(to_long(index));
    if (is_kind_of(object, *classes.Struct)) return builtin(classes.Struct, "[]"_sym, object, index);
    return member_values(object).at(to_long(index));
  });
}

RVM_API VALUE rb_struct_getmember(VALUE object, ID name) {
  return quietly([&] {
    const std::optional<long> index = member_index(object, name);
    if (!index) raise_name_error(object, Symbol(name), fmt::format("'{}' is not a struct member", name_of(name)));
    return get_ivar(object, struct_slot_name(*index));
  });
}

RVM_API VALUE rb_range_new(VALUE first, VALUE last, int is_exclusive) {
  return guarded([&] { return &Range::make(first, last, is_exclusive != 0); });
}

RVM_API int rb_range_values(VALUE range, VALUE* first, VALUE* last, int* is_exclusive) {
  return guarded([&] {
    const auto* parts = in_ruby("range_parts"_sym, range).try_as<Array>();
    if (parts == nullptr) return RVM_FALSE;
    *first = (*parts)[0];
    *last = (*parts)[1];
    *is_exclusive = (*parts)[2].truthy();
    return RVM_TRUE;
  });
}

RVM_API VALUE rb_range_beg_len(VALUE range, long* start, long* count, long length, int strictness) {
  return guarded([&] {
    const auto* parts = in_ruby("range_parts"_sym, range).try_as<Array>();
    return parts != nullptr ? locate(*parts, start, count, length, strictness, range) : Value::boolean(false);
  });
}

RVM_API int rb_arithmetic_sequence_extract(VALUE sequence, SequenceParts* out) {
  return guarded([&] {
    const auto* parts = in_ruby("sequence_parts"_sym, sequence).try_as<Array>();
    if (parts != nullptr) *out = {(*parts)[0], (*parts)[1], (*parts)[2], (*parts)[3].truthy()};
    return parts != nullptr;
  });
}

RVM_API VALUE rb_arithmetic_sequence_beg_len_step(VALUE sequence, long* start, long* count, long* step, long length,
                                                  int strictness) {
  return guarded([&] {
    auto* parts = in_ruby("sequence_parts"_sym, sequence).try_as<Array>();
    if (parts == nullptr) return Value::boolean(false);
    *step = to_long((*parts)[2]);
    if (*step < 0) {
      const bool skips_last = (*parts)[3].truthy() && !(*parts)[1].is_nil();
      parts =
          &Array::of(skips_last ? integer(to_long((*parts)[1]) + 1) : (*parts)[1], (*parts)[0], Value::boolean(false));
    }
    if (strictness != 0 || std::abs(*step) <= 1) return locate(*parts, start, count, length, strictness, {});
    locate(*parts, start, count, length, 1, sequence);
    if (*start > length || *count > length) raise_error(classes.RangeError, "{} out of range", inspect(sequence));
    return Value::boolean(true);
  });
}

RVM_API VALUE rb_time_new(long seconds, long microseconds) {
  return guarded([&] { return &make_time(seconds, integer_multiply(integer(microseconds), integer(1000)), {}); });
}

RVM_API VALUE rb_time_nano_new(long seconds, long nanoseconds) {
  return guarded([&] { return &make_time(seconds, integer(nanoseconds), {}); });
}

// The two largest offsets stand for local time and UTC.
RVM_API VALUE rb_time_timespec_new(const timespec* time, int offset) {
  return guarded([&] {
    constexpr int kDay = 86'400;
    if (offset < INT_MAX - 1 && (offset <= -kDay || offset >= kDay))
      raise_error(classes.ArgumentError, "utc_offset out of range");
    const Zone zone = offset == INT_MAX       ? Zone()
                      : offset == INT_MAX - 1 ? Zone::utc()
                                              : Zone{Zone::Kind::Fixed, integer(offset)};
    return &make_time(time->tv_sec, integer(time->tv_nsec), zone);
  });
}

RVM_API timespec rb_time_timespec(VALUE time) {
  return guarded([&] { return to_timespec(time, false); });
}

RVM_API timespec rb_time_timespec_interval(VALUE seconds) {
  return guarded([&] { return to_timespec(seconds, true); });
}

RVM_API timeval rb_time_timeval(VALUE time) { return to_timeval(rb_time_timespec(time)); }
RVM_API timeval rb_time_interval(VALUE seconds) { return to_timeval(rb_time_timespec_interval(seconds)); }
RVM_API void rb_timespec_now(timespec* now) { clock_gettime(CLOCK_REALTIME, now); }

}  // namespace rvm::capi
