// One of zlib's streams, which compresses or expands. It runs no Ruby code, and raises for zlib's errors.
#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <span>
#include <string_view>

#include "runtime/interp/native.h"

namespace rvm::zlib {

// zlib's state points back at it, so it must not move.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  ~Engine() { end(); }

  void start_deflating(int level, int window_bits, int memory_level, int strategy);
  void start_inflating(int window_bits);
  void start_as_copy(Engine& original);
  void reset();
  void end();
  bool is_ready() const { return role_ != Role::None; }
  bool deflates() const { return role_ == Role::Deflate; }

  struct Progress {
    int status;
    size_t taken;
    size_t produced;
  };
  // One call of zlib. The status is not checked.
  Progress step(std::string_view input, std::span<char> room, int flush);
  // The same, appending at most so many bytes to a String.
  Progress step(std::string_view input, String& output, size_t room, int flush);
  Progress change_parameters(String& output, int level, int strategy);
  Progress find_flush_point(std::string_view input);
  void set_dictionary(std::string_view dictionary);
  void check(int status) const;

  z_stream state = {};
  bool finished = false;

 private:
  enum class Role : uint8_t { None, Deflate, Inflate };

  void prepare();
  template <class Call>
  Progress run(std::string_view input, std::span<char> room, const Call& call);

  Role role_ = Role::None;
};

constexpr int kDefaultMemoryLevel = 8;

inline const Bytef* bytes_of(std::string_view text) { return reinterpret_cast<const Bytef*>(text.data()); }
inline int number_or(std::optional<Value> given, int usual) {
  return given && !given->is_nil() ? to_int32(*given) : usual;
}
Module& constant_of_zlib(Symbol name);

void define_streams(Module& zlib);
void define_gzip_files(Module& zlib);

}  // namespace rvm::zlib
