// The Mersenne Twister behind Random, seeded and read so that a seed gives the sequence that it gives in CRuby.
#include "runtime/core/numeric/random.h"

#include <pthread.h>
#include <sys/random.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <vector>

#include "runtime/core/numeric/numeric.h"
#include "runtime/object/array.h"
#include "runtime/object/module.h"
#include "runtime/object/range.h"

namespace rvm {
namespace {

std::string system_entropy(size_t count) {
  std::string bytes(count, '\0');
  for (size_t filled = 0; filled < count;) {
    const ssize_t got = getrandom(bytes.data() + filled, count - filled, 0);
    if (got < 0 && errno != EINTR) raise_error(classes.RuntimeError, "failed to get urandom");
    if (got > 0) filled += got;
  }
  return bytes;
}

Value new_seed() { return integer_from_bytes(system_entropy(16)); }

// The standard library's engine cannot be seeded from an array of words, nor show its state as Marshal needs it.
class Generator : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "Random";
  static constexpr size_t kWords = 624;

  void trace(Tracer& tracer) const { tracer.mark(seed); }

  void start(Value integer) {
    seed.set(*this, integer);
    const std::string bytes = integer_to_bytes(integer);
    std::vector<uint32_t> key(std::max<size_t>((bytes.size() + 3) / 4, 1));
    std::memcpy(key.data(), bytes.data(), bytes.size());
    start_from_word(key.size() == 1 ? key[0] : 19650218);
    if (key.size() > 1) mix_in(key);
  }

  uint32_t next_word() {
    if (position >= kWords) twist();
    uint32_t word = state[position++];
    word ^= word >> 11;
    word ^= word << 7 & 0x9d2c5680;
    word ^= word << 15 & 0xefc60000;
    return word ^ word >> 18;
  }

  double next_real() {
    const uint64_t high = next_word() >> 5;
    return static_cast<double>(high << 26 | next_word() >> 6) * 0x1p-53;
  }

  double next_real_including_one() {
    const uint64_t high = next_word();
    const unsigned __int128 bits = high << 32 | next_word();
    return static_cast<double>(static_cast<uint64_t>(bits * ((1UL << 53) + 1) >> 64)) * 0x1p-53;
  }

  // Draws the high word first, and starts again as soon as the number is too large.
  uint64_t next_up_to(uint64_t limit) {
    if (limit == 0) return 0;
    const uint64_t mask = ~0UL >> std::countl_zero(limit);
    for (;;) {
      const uint64_t high = limit >> 32 == 0 ? 0 : uint64_t{next_word()} << 32 & mask;
      if (high > limit) continue;
      const uint64_t number = (high | next_word()) & mask;
      if (number <= limit) return number;
    }
  }

  Value next_integer_up_to(Value limit) {
    if (limit.is_fixnum()) return Value::fixnum(static_cast<long>(next_up_to(limit.as_fixnum())));
    const std::string bytes = integer_to_bytes(limit);
    std::vector<uint32_t> bounds((bytes.size() + 3) / 4);
    std::memcpy(bounds.data(), bytes.data(), bytes.size());
    std::vector<uint32_t> words(bounds.size());
    while (!fill_up_to(words, bounds)) continue;
    return integer_from_bytes({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)});
  }

  Field seed{Value::fixnum(0)};
  std::array<uint32_t, kWords> state{};
  size_t position = kWords;

 private:
  void start_from_word(uint32_t word) {
    state[0] = word;
    for (uint32_t index = 1; index < kWords; ++index) state[index] = 1812433253 * spread(index) + index;
    position = kWords;
  }

  uint32_t spread(size_t index) const { return state[index - 1] ^ state[index - 1] >> 30; }

  void mix_in(const std::vector<uint32_t>& key) {
    uint32_t index = 1;
    const auto advance = [&] {
      if (++index < kWords) return;
      state[0] = state[kWords - 1];
      index = 1;
    };
    for (size_t round = 0; round < std::max(kWords, key.size()); ++round, advance()) {
      const auto key_index = static_cast<uint32_t>(round % key.size());
      state[index] = (state[index] ^ spread(index) * 1664525) + key[key_index] + key_index;
    }
    for (size_t round = 1; round < kWords; ++round, advance()) {
      state[index] = (state[index] ^ spread(index) * 1566083941) - index;
    }
    state[0] = 0x80000000;
  }

  void twist() {
    constexpr size_t kOffset = 397;
    const auto step = [&](size_t index, size_t next, size_t far) {
      const uint32_t joined = (state[index] & 0x80000000) | (state[next] & 0x7fffffff);
      state[index] = state[far] ^ joined >> 1 ^ (joined & 1) * 0x9908b0df;
    };
    for (size_t index = 0; index < kWords - kOffset; ++index) step(index, index + 1, index + kOffset);
    for (size_t index = kWords - kOffset; index < kWords - 1; ++index) step(index, index + 1, index + kOffset - kWords);
    step(kWords - 1, 0, kOffset - 1);
    position = 0;
  }

  bool fill_up_to(std::vector<uint32_t>& words, const std::vector<uint32_t>& bounds) {
    uint32_t mask = ~0U >> std::countl_zero(bounds.back());
    bool at_bound = true;
    for (size_t index = words.size(); index-- > 0; mask = ~0U) {
      words[index] = next_word() & mask;
      if (at_bound && words[index] > bounds[index]) return false;
      at_bound = at_bound && words[index] == bounds[index];
    }
    return true;
  }
};

Module* random_class = nullptr;
Value default_instance;

Generator& default_generator() {
  if (default_instance.is_nil()) {
    default_instance = make<Generator>(*random_class);
    default_instance.as<Generator>().start(new_seed());
  }
  return default_instance.as<Generator>();
}

Value random_bytes(Generator& self, long count) {
  if (count < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  String& bytes = String::with_capacity(count, EncodingId::Binary);
  while (bytes.byte_count() < count) {
    const uint32_t word = self.next_word();
    bytes.append({reinterpret_cast<const char*>(&word), std::min<size_t>(sizeof word, count - bytes.byte_count())});
  }
  return bytes;
}

Value urandom(long count) {
  if (count < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  if (count > String::kMaxLength) raise_no_memory();
  return String::make(system_entropy(count), EncodingId::Binary);
}

Value kernel_rand(std::optional<Value> bound) {
  Generator& generator = default_generator();
  if (!bound || !bound->truthy()) return Value::real(generator.next_real());
  if (const auto* range = bound->try_as<Range>()) {
    if (range->first().is_fixnum() && range->last().is_fixnum()) {
      const long width = range->last().as_fixnum() - range->first().as_fixnum() - (range->exclusive() ? 1 : 0);
      return width < 0 ? Value::nil()
                       : integer_add(range->first(), generator.next_integer_up_to(Value::integer(width)));
    }
    return call(find_own_constant(*random_class, "Draw"_sym), "in_range"_sym, generator, *bound);
  }
  const Value magnitude = integer_abs(to_integer(*bound));
  if (magnitude == Value::fixnum(0)) return Value::real(generator.next_real());
  return generator.next_integer_up_to(integer_subtract(magnitude, Value::fixnum(1)));
}

Value kernel_srand(std::optional<Value> seed) {
  const Value earlier = default_generator().seed;
  default_generator().start(seed ? to_integer(*seed) : new_seed());
  return earlier;
}

// [state, how many words are left plus one, seed]
Value dump_state(Generator& self) {
  const Value state = integer_from_bytes({reinterpret_cast<const char*>(self.state.data()), sizeof self.state});
  return Array::of(state, Value::fixnum(static_cast<long>(Generator::kWords + 1 - self.position)), self.seed.get());
}

void load_state(Generator& self, Value state, long left, Value seed) {
  if (left < 1 || left > static_cast<long>(Generator::kWords)) raise_error(classes.ArgumentError, "wrong value");
  self.state.fill(0);
  integer_to_bytes(to_integer(state)).copy(reinterpret_cast<char*>(self.state.data()), sizeof self.state);
  self.position = Generator::kWords + 1 - left;
  self.seed.set(self, to_integer(seed));
}

Value seed_of(Generator& self) { return self.seed.get(); }
Value default_random() { return Value(default_generator()); }
double random_real(Generator& self) { return self.next_real(); }
double random_real_including_one(Generator& self) { return self.next_real_including_one(); }
Value random_integer(Generator& self, Value limit) { return self.next_integer_up_to(limit); }

}  // namespace

double random_float() { return default_generator().next_real(); }

long random_index(Value generator, long bound) {
  if (generator.is_unset() || generator == Value(random_class)) generator = default_generator();
  if (generator.is<Generator>()) return static_cast<long>(generator.as<Generator>().next_up_to(bound - 1));
  const Value argument = Value::fixnum(bound);
  const long index = to_long(checked(try_call_public(generator, "rand"_sym, {Values(&argument, 1)})));
  if (index < 0) raise_error(classes.RangeError, "random number too small {}", index);
  if (index >= bound) raise_error(classes.RangeError, "random number too big {}", index);
  return index;
}

void define_random() {
  random_class = &define_class(*classes.Object, "Random", *classes.Object);
  heap::pin(random_class);
  heap::add_root(&default_instance);
  pthread_atfork(nullptr, nullptr, [] { default_instance = Value::nil(); });

  ClassBuilder random(random_class);
  random.allocator([](Module& klass) -> Value { return make<Generator>(klass); });
  random.private_method("initialize", [](Generator& self, std::optional<Value> seed) {
    check_not_frozen(self);
    self.start(seed ? to_integer(*seed) : new_seed());
  });
  random.method("seed", seed_of, Effects::Pure);
  random.method("bytes", random_bytes, Effects::WritesReceiver);
  random.private_method("marshal_dump", dump_state);
  random.singleton_function("new_seed", new_seed);
  random.singleton_function("urandom", urandom);
  random.singleton_function("srand", kernel_srand);

  // The generator's state is nothing that compiled code can see.
  ClassBuilder kernel(classes.Kernel);
  kernel.module_function("rand", kernel_rand, Effects::WritesReceiver);
  kernel.module_function("srand", kernel_srand);

  define_primitive("default_random", default_random, Effects::WritesReceiver);
  define_primitive("random_load_state", load_state);
  define_primitive("random_real", random_real, Effects::WritesReceiver);
  define_primitive("random_real_including_one", random_real_including_one, Effects::WritesReceiver);
  define_primitive("random_integer", random_integer, Effects::WritesReceiver);
}

}  // namespace rvm
