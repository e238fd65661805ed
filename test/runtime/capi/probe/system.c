/* Blocking calls, threads and descriptors. */
#include "probe.h"

#include <errno.h>
#include <ruby/io.h>
#include <ruby/thread.h>
#include <unistd.h>

static __thread long local_state;

static int descriptor_of(VALUE io) {
  rb_io_t* file;
  GetOpenFile(io, file);
  return file->fd;
}

static void* read_byte(void* descriptor) {
  unsigned char byte;
  return (void*)(read((int)(long)descriptor, &byte, 1) == 1 ? (long)byte : -(long)errno);
}

static VALUE read_blocking(VALUE self, VALUE io) {
  return LONG2FIX((long)rb_thread_call_without_gvl(read_byte, (void*)(long)descriptor_of(io), RUBY_UBF_IO, NULL));
}

static void* spin_until_stopped(void* is_stopped) {
  while (!*(volatile int*)is_stopped) usleep(200);
  return NULL;
}

static void stop(void* is_stopped) { *(volatile int*)is_stopped = 1; }

static VALUE spin(VALUE self) {
  int is_stopped = 0;
  rb_thread_call_without_gvl(spin_until_stopped, &is_stopped, stop, &is_stopped);
  return Qtrue;
}

static void* yield_state(void* unused) { return (void*)rb_yield(LONG2FIX(local_state)); }

static void* nap_and_yield(void* microseconds) {
  usleep((useconds_t)(long)microseconds);
  rb_thread_call_with_gvl(yield_state, NULL);
  return (void*)local_state;
}

/* The state that the callback, the blocking function and the method each find in the thread of the system. */
static VALUE keep_state(VALUE self, VALUE state, VALUE microseconds) {
  local_state = FIX2LONG(state);
  const long inside = (long)rb_thread_call_without_gvl(nap_and_yield, (void*)FIX2LONG(microseconds), NULL, NULL);
  return rb_assoc_new(LONG2FIX(inside), LONG2FIX(local_state));
}

static void* do_nothing(void* argument) { return argument; }

static VALUE block_briefly(VALUE self, VALUE times) {
  for (long index = 0; index < FIX2LONG(times); ++index)
    rb_thread_call_without_gvl(do_nothing, NULL, RUBY_UBF_IO, NULL);
  return times;
}

static VALUE select_readable(VALUE self, VALUE streams, VALUE seconds) {
  struct timeval timeout = rb_time_interval(seconds);
  const VALUE ready = rb_ary_new();
  rb_fdset_t set;
  rb_fd_init(&set);
  for (long index = 0; index < RARRAY_LEN(streams); ++index)
    rb_fd_set(descriptor_of(RARRAY_AREF(streams, index)), &set);
  rb_thread_fd_select(rb_fd_max(&set), &set, NULL, NULL, &timeout);
  for (long index = 0; index < RARRAY_LEN(streams); ++index) {
    if (rb_fd_isset(descriptor_of(RARRAY_AREF(streams, index)), &set)) rb_ary_push(ready, RARRAY_AREF(streams, index));
  }
  rb_fd_term(&set);
  return ready;
}

static VALUE wrap_descriptor(VALUE self, VALUE descriptor) {
  const VALUE io = rb_obj_alloc(rb_cIO);
  rb_io_t* file;
  MakeOpenFile(io, file);
  file->fd = dup(FIX2INT(descriptor));
  file->mode = FMODE_WRITABLE | FMODE_SYNC;
  return io;
}

static VALUE run_proc(void* proc) { return rb_proc_call((VALUE)proc, rb_ary_new()); }
static VALUE start_thread(VALUE self) { return rb_thread_create(run_proc, (void*)rb_block_proc()); }

void define_system(void) {
  EXPOSE(read_blocking, 1);
  EXPOSE(spin, 0);
  EXPOSE(keep_state, 2);
  EXPOSE(block_briefly, 1);
  EXPOSE(select_readable, 2);
  EXPOSE(wrap_descriptor, 1);
  EXPOSE(start_thread, 0);
}
