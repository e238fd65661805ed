// One step of a conversion: from an encoding to a neighbouring one, or a decoration such as changing newlines.
#pragma once

#include <memory>
#include <string>

#include "runtime/core/encoding/text.h"
#include "runtime/core/encoding/unicode.h"

namespace rvm::conversion {

enum class Problem : uint8_t { None, Incomplete, Invalid, Undefined };

// What a step found at the start of its input.
struct Reading {
  int length = 0;
  Problem problem = Problem::None;
  int looked_ahead = 0;  // How many bytes after an invalid sequence showed it to be so.
};

constexpr Reading kIncomplete{0, Problem::Incomplete};
inline Reading invalid(int length, int looked_ahead = 0) { return {length, Problem::Invalid, looked_ahead}; }
inline Reading undefined(int length) { return {length, Problem::Undefined}; }

class Step {
 public:
  virtual ~Step() = default;

  // Converts one character, or as many as it can. A character with a problem is left in `input`, and described.
  virtual Reading run(std::string_view& input, std::string& output, bool just_one) = 0;
  // Writes what it holds back to see what follows.
  virtual void flush(std::string& /*output*/) {}
  virtual void finish(std::string& output) { flush(output); }
};

// `Self` has `Reading convert(input, output)` for one character. If `kKeepsAscii`, it is given only the others.
template <class Self, bool kKeepsAscii = false>
class CharacterStep : public Step {
 public:
  Reading run(std::string_view& input, std::string& output, bool just_one) final {
    do {
      Reading reading;
      if (kKeepsAscii && input[0] >= 0) {
        reading.length = just_one ? 1 : static_cast<int>(ascii_prefix(input));
        output.append(input.data(), reading.length);
      } else {
        reading = static_cast<Self*>(this)->convert(input, output);
        if (reading.problem != Problem::None) return reading;
      }
      input.remove_prefix(reading.length);
    } while (!just_one && !input.empty());
    return {};
  }
};

// Reads one character by the rules of an ASCII-compatible encoding.
Reading read_character(std::string_view input, EncodingId encoding);

// Each gives null unless it has a step between these two.
std::unique_ptr<Step> unicode_step(EncodingId from, EncodingId to);
std::unique_ptr<Step> japanese_step(EncodingId from, EncodingId to);
std::unique_ptr<Step> table_step(EncodingId from, EncodingId to);
std::unique_ptr<Step> decorator_step(std::string_view name);

}  // namespace rvm::conversion
