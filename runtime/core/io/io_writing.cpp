// The methods that write to an IO.
#include "runtime/core/io/io_area.h"
#include "runtime/core/io/system.h"
#include "runtime/interp/warnings.h"

namespace rvm {
namespace {

String& text_of(Value object) { return object.is<String>() ? object.as<String>() : stringify(object); }

long syswrite(IO& self, Value object) {
  String& text = text_of(object);
  IO& target = self.for_writing();
  if (target.has_output()) warn("syswrite for buffered IO");
  return target.write_some(text, "rb_io_syswrite");
}

long write_at(IO& self, Value object, long offset) {
  String& text = text_of(object);
  IO& target = self.for_writing();
  target.flush();
  return target.write_some(text, "rb_io_pwrite", offset);
}

Value write_nonblock(IO& self, Value object, Keywords keywords) {
  const bool raises = wants_exception(keywords);
  String& text = text_of(object);
  IO& target = self.for_writing();
  make_nonblocking(target);
  const long count = target.try_write(text.view());
  if (count >= 0) return Value::fixnum(count);
  if (errno != EAGAIN && errno != EINTR) target.fail(errno, "io_write_nonblock");
  return refuse_to_wait(POLLOUT, raises, "write");
}

}  // namespace

long write_stream(IO& self, Values objects) {
  IO& target = self.write_side();
  if (target.descriptor == IO::kUninitialised) target.open_descriptor();
  take_blocking_interrupts();
  Array* converted = nullptr;
  for (size_t index = 0; index < objects.size(); ++index) {
    String& text = encoded_for(target, text_of(objects[index]));
    if (converted == nullptr && Value(text) == objects[index]) continue;
    if (converted == nullptr) converted = &Array::from(objects.first(index));
    converted->push(text);
  }
  const Values strings = converted != nullptr ? converted->values() : objects;
  long total = 0;
  for (const Value string : strings) total += string.as<String>().byte_count();
  if (total > 0) target.for_writing().write(strings);
  return total;
}

void define_io_writing() {
  ClassBuilder io(classes.IO);
  io.method("write", write_stream);
  io.method("syswrite", syswrite);
  io.method("pwrite", write_at);
  io.method("write_nonblock", write_nonblock);
  define_printing(io);
}

}  // namespace rvm
