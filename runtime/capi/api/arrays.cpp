#include "runtime/capi/api/api.h"
#include "runtime/core/collection/collection.h"

namespace rvm::capi {
namespace {

ArrayMirror& array_mirror(VALUE value) {
  if (type_of(value) != Type::Array) leave_by([&] { raise_unexpected_type(value, Type::Array); });
  return static_cast<ArrayMirror&>(Mirror::at(value));
}

long checked_size(long size) {
  if (size < 0) raise_error(classes.ArgumentError, "negative array size (or size too big)");
  if (size > kImpossibleLength) raise_error(classes.ArgumentError, "array size too big");
  return size;
}

Value with_current_block(Symbol name, VALUE array, const Call& call) {
  return try_builtin(*classes.Array, name, array, {.block = call.block});
}

}  // namespace

RVM_API VALUE rb_ary_new_capa(long capacity) {
  return allocating([&] { return &Array::make(checked_size(capacity)); });
}

RVM_API VALUE rb_ary_new() { return rb_ary_new_capa(0); }
RVM_ALIAS(rb_ary_hidden_new, rb_ary_new_capa);
RVM_ALIAS(rb_ary_tmp_new, rb_ary_new_capa);

RVM_API VALUE rb_ary_new_from_values(long count, const VALUE* values) {
  return allocating([&] {
    Array& array = Array::make(checked_size(count));
    for (long index = 0; values != nullptr && index < count; ++index) array.push(values[index]);
    return &array;
  });
}

RVM_API VALUE rb_ary_new_from_args(long count, ...) {
  RVM_VARIABLE_ARGUMENTS(values, count);
  return allocating([&] { return &Array::from(ValueList(checked_size(count), values).values()); });
}

RVM_API VALUE rb_assoc_new(VALUE first, VALUE second) {
  return allocating([&] { return &Array::of(first, second); });
}

RVM_API VALUE rb_ary_dup(VALUE array) {
  return guarded([&] { return &Array::from(array_of(array).values()); });
}
RVM_ALIAS(rb_ary_resurrect, rb_ary_dup);

RVM_API VALUE rb_ary_entry(VALUE array, long index) {
  const CArray& fields = array_mirror(array).fields;
  if (index < 0) index += fields.length;
  return index >= 0 && index < fields.length ? VALUE::from_bits(fields.elements[index]) : VALUE::nil();
}

RVM_API void rb_ary_store(VALUE array, long index, VALUE element) {
  if (array_mirror(array).try_store(index, element)) return refresh_mirrors();
  quietly([&] {
    Array& target = array_of(array);
    if (index < -target.size()) {
      raise_error(classes.IndexError, "index {} too small for array; minimum: -{}", index, target.size());
    }
    if (index >= kImpossibleLength) raise_error(classes.IndexError, "index {} too big", index);
    if (index >= writable(target).size()) target.resize(index + 1);
    target.set(index < 0 ? index + target.size() : index, element);
  });
}

RVM_API VALUE rb_ary_push(VALUE array, VALUE element) {
  ArrayMirror& mirror = array_mirror(array);
  if (!mirror.try_store(mirror.fields.length, element)) quietly([&] { writable(array_of(array)).push(element); });
  refresh_mirrors();
  return array;
}

RVM_API VALUE rb_ary_cat(VALUE array, const VALUE* values, long count) {
  guarded([&] { writable(array_of(array)).append(ValueList(count, values).values()); });
  return array;
}

RVM_API VALUE rb_ary_resize(VALUE array, long size) {
  guarded([&] { writable(array_of(array)).resize(checked_size(size)); });
  return array;
}

RVM_API VALUE rb_ary_subseq(VALUE array, long start, long count) {
  return guarded([&]() -> Array* {
    Array& whole = array_of(array);
    if (start < 0 || start > whole.size() || count < 0) return nullptr;
    return &whole.slice(start, std::min(count, whole.size() - start));
  });
}

RVM_API VALUE rb_ary_delete_at(VALUE array, long index) {
  return guarded([&] { return builtin(classes.Array, "delete_at"_sym, array, integer(index)); });
}

RVM_API VALUE rb_ary_rotate(VALUE array, long count) {
  return guarded([&] { return builtin(classes.Array, "rotate!"_sym, array, integer(count)); });
}

RVM_API VALUE rb_ary_each(VALUE array) {
  return guarded([&, &call = current_call()] { return with_current_block("each"_sym, array, call); });
}

RVM_API VALUE rb_ary_sort(VALUE array) {
  return guarded([&, &call = current_call()] { return with_current_block("sort"_sym, array, call); });
}

RVM_API VALUE rb_ary_sort_bang(VALUE array) {
  return guarded([&, &call = current_call()] { return with_current_block("sort!"_sym, array, call); });
}

RVM_API void rb_ary_modify(VALUE array) {
  quietly([&] { writable(array_of(array)); });
}

RVM_API void rb_ary_free(VALUE array) {
  quietly([&] { array_of(array).resize(0); });
}

RVM_API void rb_mem_clear(VALUE* values, long count) { std::fill_n(values, count, VALUE::nil()); }

// No mirror is marked as transient, so the headers never call this. Its elements are where it would put them.
RVM_API void rb_ary_detransient(VALUE) {}

RVM_API VALUE* rb_ary_ptr_use_start(VALUE array) {
  ArrayMirror& mirror = array_mirror(array);
  mirror.lend(&current_call());
  return reinterpret_cast<VALUE*>(mirror.fields.elements);
}

RVM_API void rb_ary_ptr_use_end(VALUE array) { array_mirror(array).end_loan(); }

}  // namespace rvm::capi
