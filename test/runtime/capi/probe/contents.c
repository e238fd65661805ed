/* Strings, Arrays and Hashes, through the macros that read and write them in place. */
#include "probe.h"

static VALUE held = Qnil;

static VALUE hold(VALUE self, VALUE object) { return held = object; }

/* What C sees of the object, without its being passed again. */
static VALUE view(VALUE object) {
  if (RB_TYPE_P(object, T_STRING)) {
    if (*RSTRING_END(object) != '\0') rb_raise(rb_eRuntimeError, "no terminator");
    return rb_enc_str_new(RSTRING_PTR(object), RSTRING_LEN(object), rb_enc_from_index(ENCODING_GET(object)));
  }
  if (!RB_TYPE_P(object, T_ARRAY)) return object;
  const VALUE copy = rb_ary_new();
  for (long index = 0; index < RARRAY_LEN(object); ++index) rb_ary_push(copy, view(RARRAY_AREF(object, index)));
  return copy;
}

static VALUE view_held(VALUE self) { return view(held); }
static VALUE last_held(VALUE self) { return rb_ary_entry(held, -1); }

static VALUE overwrite(VALUE self, VALUE string, VALUE bytes) {
  memcpy(RSTRING_PTR(string), RSTRING_PTR(bytes), RSTRING_LEN(bytes));
  return string;
}

static VALUE filled(VALUE self, VALUE count) {
  const VALUE string = rb_str_buf_new(0);
  for (long length = 0; length < FIX2LONG(count); ++length) {
    rb_str_modify_expand(string, 1);
    RSTRING_PTR(string)[length] = (char)('a' + length % 26);
    rb_str_set_len(string, length + 1);
  }
  RB_ENCODING_SET_INLINED(string, rb_utf8_encindex());
  return string;
}

static VALUE code_points(VALUE self, VALUE string) {
  rb_encoding* encoding = rb_enc_get(string);
  const VALUE list = rb_ary_new();
  int length;
  for (const char* at = RSTRING_PTR(string); at < RSTRING_END(string); at += length) {
    const unsigned code = rb_enc_codepoint_len(at, RSTRING_END(string), &length, encoding);
    char bytes[8];
    const VALUE again = rb_enc_str_new(bytes, rb_enc_mbcput(code, bytes, encoding), encoding);
    const char* start = rb_enc_left_char_head(RSTRING_PTR(string), at + length - 1, RSTRING_END(string), encoding);
    rb_ary_push(list, rb_ary_new_from_args(3, again, rb_enc_isalpha(code, encoding) ? Qtrue : Qfalse,
                                           LONG2FIX(start - RSTRING_PTR(string))));
  }
  return list;
}

static VALUE set_in_place(VALUE self, VALUE array, VALUE index, VALUE value) {
  RARRAY_ASET(array, FIX2LONG(index), value);
  return array;
}

static VALUE map_in_place(VALUE self, VALUE array) {
  for (long index = 0; index < RARRAY_LEN(array); ++index)
    RARRAY_ASET(array, index, rb_yield(RARRAY_AREF(array, index)));
  return array;
}

static VALUE number_through_pointer(VALUE self, VALUE array) {
  VALUE* elements = RARRAY_PTR(array);
  for (long index = 0; index < RARRAY_LEN(array); ++index) elements[index] = rb_sprintf("%ld", index);
  return array;
}

static VALUE build_array(VALUE self, VALUE count) {
  const VALUE array = rb_ary_new();
  for (long index = 0; index < FIX2LONG(count); ++index) rb_ary_push(array, rb_str_new_cstr("item"));
  return array;
}

static VALUE total_length(VALUE self, VALUE strings) {
  long total = 0;
  for (long index = 0; index < RARRAY_LEN(strings); ++index) total += RSTRING_LEN(RARRAY_AREF(strings, index));
  return LONG2FIX(total);
}

static VALUE build_hash(VALUE self, VALUE count) {
  const VALUE hash = rb_hash_new();
  for (long index = 0; index < FIX2LONG(count); ++index)
    rb_hash_aset(hash, rb_sprintf("key%ld", index), LONG2FIX(index));
  return hash;
}

static int ask_block(VALUE key, VALUE value, VALUE data) { return FIX2INT(rb_yield_values(2, key, value)); }
static VALUE each_entry(VALUE self, VALUE hash) {
  rb_hash_foreach(hash, ask_block, Qnil);
  return hash;
}

void define_contents(void) {
  rb_global_variable(&held);
  EXPOSE(hold, 1);
  EXPOSE(view_held, 0);
  EXPOSE(last_held, 0);
  EXPOSE(overwrite, 2);
  EXPOSE(filled, 1);
  EXPOSE(code_points, 1);
  EXPOSE(set_in_place, 3);
  EXPOSE(map_in_place, 1);
  EXPOSE(number_through_pointer, 1);
  EXPOSE(build_array, 1);
  EXPOSE(total_length, 1);
  EXPOSE(build_hash, 1);
  EXPOSE(each_entry, 1);
}
