/* Calling any function of the API by name, and the functions that take what that cannot pass. */
#include "probe.h"

#include <dlfcn.h>
#include <ruby/util.h>

VALUE probe;

typedef long (*AnyFunction)(long, long, long, long, long, long, long, long);

static int add_argument(char kind, VALUE given, long* words) {
  switch (kind) {
    case 'l': words[0] = NUM2LONG(given); return 1;
    case 's': words[0] = NIL_P(given) ? 0 : (long)StringValueCStr(given); return 1;
    case 'I': words[0] = (long)SYM2ID(given); return 1;
    case 'e': words[0] = NIL_P(given) ? 0 : (long)rb_to_encoding(given); return 1;
    case 'T': words[0] = (long)RSTRING_PTR(given), words[1] = RSTRING_LEN(given); return 2;
    case 'R': words[0] = (long)RSTRING_PTR(given), words[1] = (long)RSTRING_END(given); return 2;
    case 'L': words[0] = RARRAY_LEN(given), words[1] = (long)RARRAY_CONST_PTR(given); return 2;
    default: words[0] = (long)given; return 1;
  }
}

static VALUE result_of(char kind, long word) {
  switch (kind) {
    case 'l': return LONG2NUM(word);
    case 'u': return ULONG2NUM((unsigned long)word);
    case 'i': return INT2NUM((int)word);
    case 'b': return (char)word ? Qtrue : Qfalse;
    case 's': return word ? rb_utf8_str_new_cstr((const char*)word) : Qnil;
    case 'I': return word ? ID2SYM((ID)word) : Qnil;
    case 'e': return rb_enc_from_encoding((rb_encoding*)word);
    case 'n': return Qnil;
    default: return (VALUE)word == Qundef ? ID2SYM(rb_intern("undef")) : (VALUE)word;
  }
}

/* The signature has a letter for the result and then one for each argument: v is a VALUE, l a long, u unsigned, i an
 * int, b a bool, s a C string, I an ID, e an encoding and n nothing. T is a pointer and a length, R two pointers, and L
 * a count and a list. */
static VALUE call(int count, VALUE* given, VALUE self) {
  const AnyFunction function = (AnyFunction)dlsym(RTLD_DEFAULT, rb_id2name(SYM2ID(given[0])));
  const char* signature = StringValueCStr(given[1]);
  long words[10] = {0};
  if (function == NULL) rb_raise(rb_eNameError, "no function %" PRIsVALUE, given[0]);
  for (int index = 2, used = 0; index < count; ++index)
    used += add_argument(signature[index - 1], given[index], words + used);
  return result_of(signature[0],
                   function(words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7]));
}

static VALUE type(VALUE self, VALUE object) { return INT2FIX(TYPE(object)); }
static VALUE class_of(VALUE self, VALUE object) { return CLASS_OF(object); }
static VALUE is_same(VALUE self, VALUE left, VALUE right) { return left == right ? Qtrue : Qfalse; }
static VALUE doubled(VALUE self, VALUE number) { return DBL2NUM(NUM2DBL(number) * 2); }
static VALUE freeze_in_place(VALUE self, VALUE object) {
  OBJ_FREEZE(object);
  return Qnil;
}

static VALUE frozen_after_block(VALUE self, VALUE object) {
  rb_yield(object);
  return rb_assoc_new(OBJ_FROZEN(object) ? Qtrue : Qfalse, CLASS_OF(object));
}

static VALUE formatted(VALUE self, VALUE object) {
  return rb_sprintf("%-4d|%5.2f|%lx|%.*s|%c|%%|%" PRIsVALUE "|%+" PRIsVALUE "|%6" PRIsVALUE, 7, 1.5, 255L, 2, "abc",
                    'z', object, object, object);
}

static VALUE scanned(int count, VALUE* given, VALUE self) {
  VALUE parts[6];
  (rb_scan_args)(count, given, "11*1:&", parts, parts + 1, parts + 2, parts + 3, parts + 4, parts + 5);
  return rb_ary_new_from_values(6, parts);
}

static VALUE keywords(VALUE self, VALUE hash) {
  const ID names[] = {rb_intern("need"), rb_intern("may")};
  VALUE values[2];
  rb_get_kwargs(hash, names, 1, 1, values);
  return rb_assoc_new(values[0], values[1] == Qundef ? Qfalse : values[1]);
}

static VALUE packed(VALUE self, VALUE number, VALUE flags) {
  char bytes[10];
  const int sign = rb_integer_pack(number, bytes, 5, 2, 0, FIX2INT(flags));
  return rb_ary_new_from_args(3, INT2FIX(sign), rb_str_new(bytes, 10),
                              rb_integer_unpack(bytes, 5, 2, 0, FIX2INT(flags)));
}

static VALUE stretch(VALUE self, VALUE range, VALUE length) {
  long start, count;
  const VALUE found = rb_range_beg_len(range, &start, &count, FIX2LONG(length), 0);
  return RTEST(found) ? rb_assoc_new(LONG2FIX(start), LONG2FIX(count)) : found;
}

static VALUE time_again(VALUE self, VALUE time) {
  const struct timespec moment = rb_time_timespec(time);
  return rb_time_timespec_new(&moment, 3600);
}

static int keep_even(st_data_t key, st_data_t value, st_data_t list) {
  if (key % 2 == 1) return ST_DELETE;
  rb_ary_push((VALUE)list, rb_assoc_new(LONG2FIX(key), LONG2FIX(value)));
  return ST_CONTINUE;
}

static int add_one(st_data_t* key, st_data_t* value, st_data_t data, int exists) {
  *value = exists ? *value + 1 : 1;
  return ST_CONTINUE;
}

/* How often each even number comes, in the order that they first came, and then the table's size. */
static VALUE tally(VALUE self, VALUE numbers) {
  st_table* table = st_init_numtable();
  const VALUE list = rb_ary_new();
  for (long index = 0; index < RARRAY_LEN(numbers); ++index)
    st_update(table, FIX2LONG(RARRAY_AREF(numbers, index)), add_one, 0);
  st_foreach(table, keep_even, list);
  rb_ary_push(list, LONG2FIX(table->num_entries));
  st_free_table(table);
  return list;
}

static VALUE find_ignoring_case(VALUE self, VALUE name) {
  st_table* table = st_init_strcasetable();
  st_data_t key = (st_data_t) "gone", value = 0;
  st_insert(table, (st_data_t) "Alpha", 1);
  st_insert(table, key, 2);
  st_delete(table, &key, NULL);
  const int is_found = st_lookup(table, (st_data_t)StringValueCStr(name), &value);
  st_free_table(table);
  return is_found ? LONG2FIX(value) : Qnil;
}

static VALUE shared = Qnil;
static VALUE read_doubled(ID name, VALUE* variable) { return rb_funcall(*variable, '*', 1, INT2FIX(2)); }

void Init_probe(void) {
  probe = rb_define_module("Probe");
  EXPOSE(call, -1);
  EXPOSE(type, 1);
  EXPOSE(class_of, 1);
  EXPOSE(is_same, 2);
  EXPOSE(doubled, 1);
  EXPOSE(freeze_in_place, 1);
  EXPOSE(frozen_after_block, 1);
  EXPOSE(formatted, 1);
  EXPOSE(scanned, -1);
  EXPOSE(keywords, 1);
  EXPOSE(packed, 2);
  EXPOSE(stretch, 2);
  EXPOSE(time_again, 1);
  EXPOSE(tally, 1);
  EXPOSE(find_ignoring_case, 1);
  rb_define_variable("$probe_shared", &shared);
  rb_define_hooked_variable("$probe_doubled", &shared, read_doubled, NULL);
  rb_define_readonly_variable("$probe_fixed", &shared);
  rb_struct_define_under(probe, "Pair", "left", "right", NULL);
  define_contents();
  define_control();
  define_data();
  define_system();
}
