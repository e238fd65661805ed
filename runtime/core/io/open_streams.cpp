#include "runtime/core/io/open_streams.h"

#include <unistd.h>

#include <vector>

#include "runtime/core/io/io_area.h"
#include "runtime/core/io/system.h"
#include "runtime/interp/semantics.h"

namespace rvm {
namespace {

// Output that could not be written, when there was no caller to tell.
struct Loss {
  int error = 0;
  std::string stream;
};
Loss& loss = *new Loss;

// A reader that has gone, or a descriptor closed on purpose, loses nothing that anybody wants.
void give_up(IO& stream, int error) {
  stream.forget_output();
  if (stream.failure_was_raised || error == EPIPE || error == EBADF || error == ECONNRESET) return;
  loss = {error, stream.descriptor == STDOUT_FILENO ? "<STDOUT>" : fmt::format("descriptor {}", stream.descriptor)};
}

// False if there is no room for all of it yet.
bool settle_output(IO& stream) {
  const int error = stream.flush_promptly();
  if (error != 0 && error != EAGAIN) give_up(stream, error);
  return error != EAGAIN;
}

// An IO lives for as long as it has output that it may yet write.
void settle_unreachable_streams(Tracer& tracer) {
  for (IO* stream : buffering_streams()) {
    if (!stream->has_output() || heap::is_marked(stream)) continue;
    // It may still turn out to be reachable, and then its owner must see the error.
    if (stream->flush_promptly() == EAGAIN) tracer.mark(stream);
  }
}

void note_lost_output() {
  for (IO* stream : buffering_streams()) {
    if (stream->has_output() && !heap::is_marked(stream)) settle_output(*stream);
  }
}

// Nobody is left to read from them, so a writer at their other end must not wait.
void close_idle_streams() {
  for (const std::list<IO*>* streams : {&unbuffered_streams(), &buffering_streams()}) {
    for (IO* stream : std::vector<IO*>(streams->begin(), streams->end())) {
      if (stream->has_output() || stream->descriptor <= STDERR_FILENO) continue;
      protect([&] { return stream->close_descriptor(), Value::nil(); });
    }
  }
}

Array& streams_that_must_wait() {
  Array& waiting = Array::make();
  for (IO* stream : buffering_streams()) {
    if (!settle_output(*stream)) waiting.push(stream);
  }
  return waiting;
}

void finish_at_exit() {
  if (!streams_that_must_wait().empty()) close_idle_streams();
  finish_all_output();
}

}  // namespace

std::list<IO*>& unbuffered_streams() {
  static auto& streams = *new std::list<IO*>;
  return streams;
}

std::list<IO*>& buffering_streams() {
  static auto& streams = *new std::list<IO*>;
  return streams;
}

void flush_before_child() {
  for (const Symbol name : {"$stdout"_sym, "$stderr"_sym}) {
    if (auto* stream = global_cell(name).value.try_as<IO>()) stream->flush();
  }
  for (IO* stream : buffering_streams()) stream->flush_promptly();
}

void forget_inherited_output() {
  for (IO* stream : buffering_streams()) stream->forget_output();
  loss = {};
}

void finish_all_output() {
  for (Array* waiting = &streams_that_must_wait(); !waiting->empty(); waiting = &streams_that_must_wait()) {
    std::vector<pollfd> requests;
    for (const Value stream : waiting->values()) requests.push_back({stream.as<IO>().descriptor, POLLOUT, 0});
    wait_for_descriptors(requests);
    sleep_for(0);  // A thread that is in the middle of a write has to finish that first.
  }
  if (const Loss lost = std::exchange(loss, {}); lost.error != 0) raise_errno(lost.error, lost.stream);
}

void define_open_streams() {
  heap::add_ephemeron_tracer(settle_unreachable_streams);
  heap::add_weak_cleaner(note_lost_output);
  define_primitive("finish_all_output", finish_at_exit);
}

}  // namespace rvm
