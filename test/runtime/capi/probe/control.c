/* Calls in both directions, and leaving them early. */
#include "probe.h"

static VALUE yield_to_block(VALUE unused) { return rb_yield(Qundef); }
static VALUE call_proc(VALUE proc) { return rb_proc_call(proc, rb_ary_new()); }
static VALUE note_error(VALUE tag, VALUE error) { return rb_ary_new_from_args(3, tag, error, rb_gv_get("$!")); }

static VALUE through(VALUE self) { return yield_to_block(Qnil); }
static VALUE ensuring(VALUE self, VALUE cleanup) { return rb_ensure(yield_to_block, Qnil, call_proc, cleanup); }
static VALUE rescuing(VALUE self, VALUE klass) {
  return rb_rescue2(yield_to_block, Qnil, note_error, INT2FIX(1), klass, (VALUE)0);
}

/* Stops whatever leaves the block, calls the Proc, and lets it go on. */
static VALUE pausing(VALUE self, VALUE between) {
  int state;
  const VALUE result = rb_protect(yield_to_block, Qnil, &state);
  call_proc(between);
  if (state != 0) rb_jump_tag(state);
  return result;
}

static VALUE swallowing(VALUE self) {
  int state;
  rb_protect(yield_to_block, Qnil, &state);
  const VALUE error = rb_errinfo();
  rb_set_errinfo(Qnil);
  return error;
}

static VALUE stop_at_wanted(RB_BLOCK_CALL_FUNC_ARGLIST(element, wanted)) {
  if (RTEST(rb_equal(element, wanted))) rb_iter_break_value(rb_yield(element));
  return Qnil;
}

static VALUE find(VALUE self, VALUE list, VALUE wanted) {
  return rb_block_call(list, rb_intern("each"), 0, NULL, stop_at_wanted, wanted);
}
static VALUE list_arguments(RB_BLOCK_CALL_FUNC_ARGLIST(first, data)) {
  return rb_ary_push(rb_ary_new_from_values(argc, argv), data);
}
static VALUE make_proc(VALUE self, VALUE data) { return rb_proc_new(list_arguments, data); }
static VALUE catching(VALUE self, VALUE tag) { return rb_catch_obj(tag, rb_yield_block, Qnil); }
static VALUE count_of(VALUE self, VALUE arguments, VALUE enumerator) { return RARRAY_AREF(arguments, 0); }

static VALUE count(VALUE self, VALUE limit) {
  RETURN_SIZED_ENUMERATOR(self, 1, &limit, count_of);
  for (long index = 0; index < FIX2LONG(limit); ++index) rb_yield(LONG2FIX(index));
  return limit;
}

static VALUE call_often(VALUE self, VALUE object, VALUE times) {
  for (long index = 0; index < FIX2LONG(times); ++index) rb_funcall(object, rb_intern("call"), 1, LONG2FIX(index));
  return times;
}

static VALUE sum_of_eight(VALUE self, VALUE a, VALUE b, VALUE c, VALUE d, VALUE e, VALUE f, VALUE g, VALUE h) {
  return rb_funcall(rb_ary_new_from_args(8, a, b, c, d, e, f, g, h), rb_intern("sum"), 0);
}

static VALUE as_array(VALUE self, VALUE arguments) { return arguments; }
static VALUE greet(int count, VALUE* given, VALUE self) {
  return rb_str_cat_cstr(rb_str_dup(rb_call_super(count, given)), "!");
}
/* What a function that returns nothing may leave in the result's register. */
static VALUE return_nothing(VALUE self, VALUE ignored) { return 0x12345678; }

static long descend(long depth) {
  volatile char room[512];
  room[0] = (char)depth;
  return depth == 0 ? 0 : descend(depth - 1) + room[0];
}

static VALUE recurse(VALUE self, VALUE depth) {
  descend(FIX2LONG(depth));
  return depth;
}
static VALUE crash(VALUE self) { return *(volatile VALUE*)16; }

void define_control(void) {
  EXPOSE(through, 0);
  EXPOSE(ensuring, 1);
  EXPOSE(rescuing, 1);
  EXPOSE(pausing, 1);
  EXPOSE(swallowing, 0);
  EXPOSE(find, 2);
  EXPOSE(make_proc, 1);
  EXPOSE(catching, 1);
  EXPOSE(count, 1);
  EXPOSE(call_often, 2);
  EXPOSE(sum_of_eight, 8);
  EXPOSE(as_array, -2);
  EXPOSE(recurse, 1);
  EXPOSE(crash, 0);
  rb_define_module_function(probe, "setting=", return_nothing, 1);
  rb_define_method(rb_define_module_under(probe, "Loud"), "greet", greet, -1);
}
