// Zlib::Deflate and Zlib::Inflate. A stream keeps the input that zlib has not taken yet, and the output that the
// program has not.
#include <algorithm>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/ext/zlib/engine.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm::zlib {
namespace {

using OptionalValue = std::optional<Value>;

constexpr long kChunk = 16384;  // What a block gets at a time.

struct Stream : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "zstream";

  void trace(Tracer& tracer) const {
    tracer.mark({{input, output, dictionaries, Value::or_nil(user)}});
    waiters.trace(tracer);
  }

  Stream& ready() {
    if (!engine.is_ready()) raise_error(&constant_of_zlib("Error"_sym), "stream is not ready");
    return *this;
  }
  std::string_view pending() const { return input.get().is_nil() ? "" : input.get().as<String>().view().substr(taken); }
  void drop_input() {
    input.set(*this, Value::nil());
    taken = 0;
  }
  void add_input(String& bytes) {
    if (pending().empty()) drop_input();
    if (input.get().is_nil()) return input.set(*this, bytes.copy());
    input.get().as<String>().append(bytes.view());
  }
  long output_size() const { return output.get().is_nil() ? 0 : output.get().as<String>().byte_count(); }
  String& collected() {
    if (output.get().is_nil()) output.set(*this, String::with_capacity(0, EncodingId::Binary));
    return output.get().as<String>();
  }
  void clear() {
    drop_input();
    output.set(*this, Value::nil());
    spare_room = 0;
  }

  Engine engine;
  Field input;  // These two are a String of the stream's own, or nil.
  Field output;
  size_t taken = 0;
  long spare_room = 0;
  Field dictionaries;
  Fiber* user = nullptr;  // It is in the middle of a call, where a block or another thread may run.
  WaitList waiters;
};

// Where output goes: to a block piece by piece, or else to the caller. `buffer` is a String to put it in.
struct Receiver {
  Block block = {};
  String* buffer = nullptr;
};

template <class Action>
Value exclusively(Stream& self, const Action& action) {
  while (self.user != nullptr && self.user->thread->state != Thread::State::Dead) {
    if (self.user == running_fiber) raise_error(classes.ThreadError, "deadlock; recursive locking");
    if (self.user->thread == &current_thread() && current_fiber_scheduler().is_nil()) break;
    self.waiters.wait(self, kNever);
  }
  self.ready().write_barrier(self.user = running_fiber);
  const Value result = protect(action);
  const Unwind unwind = pending_unwind;
  self.user = nullptr;
  self.waiters.wake_one(self);
  return result.is_unwind() ? begin_unwind(unwind) : result;
}

Value hand_over(Stream& self, const Receiver& receiver) {
  String* output = &self.collected();
  self.output.set(self, Value::nil());
  self.spare_room = 0;
  if (receiver.buffer != nullptr) {
    check_writable(*receiver.buffer);
    receiver.buffer->replace(*std::exchange(output, receiver.buffer));
  }
  if (!receiver.block) return output;
  checked(try_yield(receiver.block, {{{Value(output)}}}));
  return Value::nil();
}

// A block gets what is less than a whole chunk only when the stream ends.
Value take_output(Stream& self, const Receiver& receiver) {
  return receiver.block && !self.engine.finished ? Value::nil() : hand_over(self, receiver);
}

bool supply_dictionary(Stream& self) {
  auto* known = self.dictionaries.get().try_as<Hash>();
  const Value dictionary = known != nullptr ? known->get(Value::fixnum(self.engine.state.adler)) : Value::nil();
  if (!dictionary.is_nil()) self.engine.set_dictionary(dictionary.as<String>().view());
  return !dictionary.is_nil();
}

// Short output goes by way of a scratch area, so that its String is no larger than it needs to be.
Engine::Progress take_step(Stream& self, int flush, bool in_chunks) {
  constexpr long kLongestStep = 1 << 20;
  const long size = self.output_size();
  const long room = in_chunks ? kChunk - size : std::clamp<long>(size, kLongestShortRead, kLongestStep);
  Engine::Progress progress = {};
  if (size == 0) {
    const std::span<char> scratch = short_read_room().first(room);
    progress = self.engine.step(self.pending(), scratch, flush);
    if (progress.produced > 0) self.collected().append({scratch.data(), progress.produced});
  } else {
    progress = self.engine.step(self.pending(), self.collected(), room, flush);
  }
  self.taken += progress.taken;
  if (self.pending().empty()) self.drop_input();
  self.spare_room = room - static_cast<long>(progress.produced);
  return progress;
}

void run(Stream& self, int flush, const Receiver& receiver) {
  while (!self.ready().engine.finished) {
    if (receiver.block && self.output_size() >= kChunk) {
      hand_over(self, receiver);
      continue;
    }
    const int status = take_step(self, flush, static_cast<bool>(receiver.block)).status;
    if (status == Z_NEED_DICT && supply_dictionary(self)) continue;
    const bool is_full = self.spare_room == 0;
    const bool is_harmless = status == Z_STREAM_END || (status == Z_BUF_ERROR && (is_full || flush != Z_FINISH));
    if (!is_harmless) self.engine.check(status);
    if (!is_full && flush != Z_FINISH) return;
    if (is_full) poll();
  }
}

// Nil ends the stream.
void feed(Stream& self, Value source, int flush, const Receiver& receiver) {
  if (source.is_nil()) return run(self, Z_FINISH, receiver);
  String& bytes = to_string(source);
  if (self.engine.deflates() && self.engine.finished && !bytes.empty()) self.engine.check(Z_STREAM_ERROR);
  if (!bytes.empty()) self.add_input(bytes);
  if (!self.pending().empty() || flush != Z_NO_FLUSH) run(self, flush, receiver);
}

Value process(Stream& self, Value source, int flush, const Receiver& receiver) {
  return exclusively(self, [&] {
    feed(self, source, flush, receiver);
    return take_output(self, receiver);
  });
}

// What follows the end of the compressed data comes out as it went in.
void pass_through(Stream& self) {
  if (!self.engine.finished || self.pending().empty()) return;
  self.collected().append(self.pending());
  self.drop_input();
}

Value append(Stream& self, Value source, Block block) {
  return exclusively(self, [&] {
    feed(self, source, self.engine.deflates() ? Z_NO_FLUSH : Z_SYNC_FLUSH, {block});
    if (!self.engine.deflates()) pass_through(self);
    return Value(self);
  });
}

Value expand(Stream& self, Value source, Keywords keywords, Block block) {
  keywords.allow_only({"buffer"_sym});
  const Value buffer = option(keywords, "buffer"_sym);
  const Receiver receiver = {block, buffer.is_nil() ? nullptr : try_to_string(buffer)};
  if (!buffer.is_nil() && receiver.buffer == nullptr) raise_error(classes.TypeError, "buffer keyword must be a string");
  return exclusively(self, [&] {
    const bool had_finished = self.engine.finished && !source.is_nil();
    feed(self, source, Z_SYNC_FLUSH, receiver);
    const Value output = had_finished ? String::with_capacity(0, EncodingId::Binary) : take_output(self, receiver);
    pass_through(self);
    if (!had_finished || receiver.buffer == nullptr) return output;
    check_writable(*receiver.buffer);
    receiver.buffer->resize(0);
    return Value(receiver.buffer);
  });
}

Value process_whole(Stream& stream, String& bytes, Block block) {
  stream.add_input(bytes);
  const Value result = protect([&] {
    if (!stream.engine.deflates()) run(stream, Z_SYNC_FLUSH, {block});
    run(stream, Z_FINISH, {block});
    return take_output(stream, {block});
  });
  stream.engine.end();
  return result;
}

Value deflate_whole(String& bytes, OptionalValue level, Block block) {
  auto& stream = make_internal<Stream>();
  stream.engine.start_deflating(number_or(level, Z_DEFAULT_COMPRESSION), MAX_WBITS, kDefaultMemoryLevel,
                                Z_DEFAULT_STRATEGY);
  return process_whole(stream, bytes, block);
}

Value inflate_whole(String& bytes, Block block) {
  auto& stream = make_internal<Stream>();
  stream.engine.start_inflating(MAX_WBITS);
  return process_whole(stream, bytes, block);
}

void initialise_deflate(Stream& self, OptionalValue level, OptionalValue window_bits, OptionalValue memory_level,
                        OptionalValue strategy) {
  self.engine.start_deflating(number_or(level, Z_DEFAULT_COMPRESSION), number_or(window_bits, MAX_WBITS),
                              number_or(memory_level, kDefaultMemoryLevel), number_or(strategy, Z_DEFAULT_STRATEGY));
  self.clear();
}

void initialise_inflate(Stream& self, OptionalValue window_bits) {
  self.engine.start_inflating(number_or(window_bits, MAX_WBITS));
  self.clear();
}

Stream& initialise_copy(Stream& self, Stream& original) {
  if (&self == &original) return self;
  self.engine.start_as_copy(original.ready().engine);
  self.clear();
  self.add_input(String::make(original.pending()));
  self.output.set(self, original.collected().copy());
  return self;
}

Value change_parameters(Stream& self, Value given_level, Value given_strategy) {
  const int level = number_or(given_level, Z_DEFAULT_COMPRESSION);
  const int strategy = number_or(given_strategy, Z_DEFAULT_STRATEGY);
  return exclusively(self, [&] {
    Engine::Progress progress = {};
    do {
      progress = self.engine.change_parameters(self.collected(), level, strategy);
    } while (progress.status == Z_BUF_ERROR && progress.produced > 0);
    self.engine.check(progress.status);
    return Value::nil();
  });
}

Value set_dictionary(Stream& self, Value dictionary) {
  String& bytes = to_string(dictionary);
  self.ready().engine.set_dictionary(bytes.view());
  return dictionary;
}

void add_dictionary(Stream& self, String& dictionary) {
  if (self.dictionaries.get().is_nil()) self.dictionaries.set(self, Hash::make());
  const auto sum = static_cast<long>(adler32_z(1, bytes_of(dictionary.view()), dictionary.byte_count()));
  self.dictionaries.get().as<Hash>().store(Value::fixnum(sum), dictionary.copy());
}

bool find_flush_point(Stream& self, String& bytes) {
  self.ready().add_input(bytes);
  const Engine::Progress progress = self.engine.find_flush_point(self.pending());
  self.taken += progress.taken;
  return progress.status == Z_OK;
}

String& flush_input(Stream& self) {
  String& bytes = String::make(self.pending(), EncodingId::Binary);
  self.drop_input();
  return bytes;
}

void define_common(ClassBuilder stream) {
  stream.allocator(nullptr);
  stream.method("total_in", [](Stream& self) { return self.ready().engine.state.total_in; });
  stream.method("total_out", [](Stream& self) { return self.ready().engine.state.total_out; });
  stream.method("adler", [](Stream& self) { return self.ready().engine.state.adler; });
  stream.method("data_type", [](Stream& self) { return self.ready().engine.state.data_type; });
  stream.method("avail_in", [](Stream& self) { return self.pending().size(); });
  stream.method("avail_out", [](Stream& self) { return self.spare_room; });
  stream.method("avail_out=", [](Stream& self, long room) { return self.ready().spare_room = room; });
  stream.method("finished?", [](Stream& self) { return self.ready().engine.finished; });
  stream.alias("stream_end?", "finished?");
  stream.method("closed?", [](Stream& self) { return !self.engine.is_ready(); });
  stream.alias("ended?", "closed?");
  stream.method("close", [](Stream& self) {
    self.ready().engine.end();
    self.clear();
  });
  stream.alias("end", "close");
  stream.method("reset", [](Stream& self) {
    self.ready().engine.reset();
    self.clear();
  });
  stream.method("finish", [](Stream& self, Block block) { return process(self, Value::nil(), Z_FINISH, {block}); });
  stream.method("flush_next_in", flush_input);
  stream.method("flush_next_out", [](Stream& self, Block block) { return take_output(self, {block}); });
}

ClassBuilder define_direction(Module& zlib, const char* name, Module& base) {
  ClassBuilder stream(define_class(zlib, name, base));
  stream.allocator([](Module& klass) { return Value(make<Stream>(klass)); });
  stream.method("<<", append);
  stream.method("set_dictionary", set_dictionary);
  return stream;
}

}  // namespace

void define_streams(Module& zlib) {
  Module& base = define_class(zlib, "ZStream", *classes.Object);
  define_common(ClassBuilder(base));

  ClassBuilder deflate = define_direction(zlib, "Deflate", base);
  deflate.private_method("initialize", initialise_deflate);
  deflate.private_method("initialize_copy", initialise_copy);
  deflate.method("deflate", [](Stream& self, Value source, OptionalValue flush, Block block) {
    return process(self, source, number_or(flush, Z_NO_FLUSH), {block});
  });
  deflate.method("flush", [](Stream& self, OptionalValue flush, Block block) {
    return process(self, String::with_capacity(0), number_or(flush, Z_SYNC_FLUSH), {block});
  });
  deflate.method("params", change_parameters);
  for (ClassBuilder owner : {deflate, ClassBuilder(zlib)}) owner.singleton_function("deflate", deflate_whole);

  ClassBuilder inflate = define_direction(zlib, "Inflate", base);
  inflate.private_method("initialize", initialise_inflate);
  inflate.method("inflate", expand);
  inflate.method("add_dictionary", add_dictionary);
  inflate.method("sync", find_flush_point);
  inflate.method("sync_point?", [](Stream& self) { return inflateSyncPoint(&self.ready().engine.state) == 1; });
  for (ClassBuilder owner : {inflate, ClassBuilder(zlib)}) owner.singleton_function("inflate", inflate_whole);
}

}  // namespace rvm::zlib
