#include "runtime/ext/zlib/engine.h"

#include <malloc.h>

#include "runtime/heap/external_memory.h"
#include "runtime/interp/constants.h"
#include "runtime/object/module.h"

namespace rvm::zlib {
namespace {

// Streams that a program drops are found the sooner for the collector's knowing their size.
void* allocate(void*, uInt count, uInt size) {
  void* memory = malloc(size_t{count} * size);
  heap::hold_external(malloc_usable_size(memory));
  return memory;
}

void release(void*, void* memory) {
  heap::release_external(malloc_usable_size(memory));
  free(memory);
}

Symbol error_name(int status) {
  switch (status) {
    case Z_STREAM_END: return "StreamEnd"_sym;
    case Z_NEED_DICT: return "NeedDict"_sym;
    case Z_STREAM_ERROR: return "StreamError"_sym;
    case Z_DATA_ERROR: return "DataError"_sym;
    case Z_MEM_ERROR: return "MemError"_sym;
    case Z_BUF_ERROR: return "BufError"_sym;
    case Z_VERSION_ERROR: return "VersionError"_sym;
    default: return "Error"_sym;
  }
}

template <class Step>
Engine::Progress appending(String& output, size_t room, const Step& step) {
  const long before = output.byte_count();
  output.resize(before + static_cast<long>(room));
  const Engine::Progress progress = step({output.writable_bytes() + before, room});
  output.resize(before + static_cast<long>(progress.produced));
  return progress;
}

}  // namespace

Module& constant_of_zlib(Symbol name) {
  return native::expect<Module>(get_constant(native::expect<Module>(get_constant(*classes.Object, "Zlib"_sym)), name));
}

void Engine::prepare() {
  end();
  state = {};
  state.zalloc = allocate;
  state.zfree = release;
  finished = false;
}

void Engine::start_deflating(int level, int window_bits, int memory_level, int strategy) {
  prepare();
  check(deflateInit2(&state, level, Z_DEFLATED, window_bits, memory_level, strategy));
  role_ = Role::Deflate;
}

void Engine::start_inflating(int window_bits) {
  prepare();
  check(inflateInit2(&state, window_bits));
  role_ = Role::Inflate;
}

void Engine::start_as_copy(Engine& original) {
  prepare();
  check(original.deflates() ? deflateCopy(&state, &original.state) : inflateCopy(&state, &original.state));
  role_ = original.role_;
  finished = original.finished;
}

void Engine::reset() {
  check(deflates() ? deflateReset(&state) : inflateReset(&state));
  finished = false;
}

void Engine::end() {
  if (is_ready()) deflates() ? deflateEnd(&state) : inflateEnd(&state);
  role_ = Role::None;
}

template <class Call>
Engine::Progress Engine::run(std::string_view input, std::span<char> room, const Call& call) {
  state.next_in = bytes_of(input);
  state.avail_in = static_cast<uInt>(input.size());
  state.next_out = reinterpret_cast<Bytef*>(room.data());
  state.avail_out = static_cast<uInt>(room.size());
  const int status = call();
  finished |= status == Z_STREAM_END;
  return {status, input.size() - std::exchange(state.avail_in, 0), room.size() - state.avail_out};
}

Engine::Progress Engine::step(std::string_view input, std::span<char> room, int flush) {
  return run(input, room, [&] { return deflates() ? deflate(&state, flush) : inflate(&state, flush); });
}

Engine::Progress Engine::step(std::string_view input, String& output, size_t room, int flush) {
  return appending(output, room, [&](std::span<char> space) { return step(input, space, flush); });
}

Engine::Progress Engine::change_parameters(String& output, int level, int strategy) {
  constexpr size_t kRoom = 16384;
  return appending(output, kRoom, [&](std::span<char> space) {
    return run({}, space, [&] { return deflateParams(&state, level, strategy); });
  });
}

Engine::Progress Engine::find_flush_point(std::string_view input) {
  return run(input, {}, [&] { return inflateSync(&state); });
}

void Engine::set_dictionary(std::string_view dictionary) {
  const auto set = deflates() ? deflateSetDictionary : inflateSetDictionary;
  check(set(&state, bytes_of(dictionary), static_cast<uInt>(dictionary.size())));
}

void Engine::check(int status) const {
  if (status == Z_OK) return;
  raise_error(&constant_of_zlib(error_name(status)), "{}", state.msg != nullptr ? state.msg : zError(status));
}

}  // namespace rvm::zlib
