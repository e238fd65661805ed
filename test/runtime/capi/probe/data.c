/* Objects that wrap a struct, with and without write barriers. */
#include "probe.h"

typedef struct Box {
  VALUE contents;
  int announces_end;
} Box;

static long freed_count = 0;

static void mark_box(void* box) { rb_gc_mark(((Box*)box)->contents); }

static void free_box(void* box) {
  if (((Box*)box)->announces_end) puts("freed");
  ++freed_count;
  xfree(box);
}

static const rb_data_type_t box_type = {"box", {mark_box, free_box}, NULL, NULL, 0};
static const rb_data_type_t guarded_type = {
    "guarded box", {mark_box, free_box}, &box_type, NULL, RUBY_TYPED_WB_PROTECTED | RUBY_TYPED_FREE_IMMEDIATELY};

static VALUE allocate_box(VALUE klass) { return rb_data_typed_object_zalloc(klass, sizeof(Box), &box_type); }
static VALUE allocate_guarded(VALUE klass) { return rb_data_typed_object_zalloc(klass, sizeof(Box), &guarded_type); }
static VALUE allocate_untyped(VALUE klass) { return rb_data_object_zalloc(klass, sizeof(Box), mark_box, free_box); }

static Box* box_of(VALUE object) {
  return RB_TYPE_P(object, T_DATA) && !RTYPEDDATA_P(object) ? DATA_PTR(object) : rb_check_typeddata(object, &box_type);
}

static VALUE put(VALUE self, VALUE contents) {
  if (rb_typeddata_is_kind_of(self, &guarded_type)) return RB_OBJ_WRITE(self, &box_of(self)->contents, contents);
  box_of(self)->contents = contents;
  return self;
}

static VALUE get(VALUE self) { return box_of(self)->contents; }
static VALUE announce_end(VALUE self) {
  box_of(self)->announces_end = 1;
  return self;
}
static VALUE open_box(VALUE self, VALUE box) { return get(box); }
static VALUE freed(VALUE self) { return LONG2FIX(freed_count); }

void define_data(void) {
  const VALUE box = rb_define_class_under(probe, "Box", rb_cObject);
  rb_define_alloc_func(box, allocate_box);
  rb_define_alloc_func(rb_define_class_under(probe, "GuardedBox", box), allocate_guarded);
  rb_define_alloc_func(rb_define_class_under(probe, "UntypedBox", box), allocate_untyped);
  rb_define_method(box, "put", put, 1);
  rb_define_method(box, "get", get, 0);
  rb_define_method(box, "announce_end", announce_end, 0);
  EXPOSE(open_box, 1);
  EXPOSE(freed, 0);
}
