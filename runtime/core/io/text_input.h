// The text that an IO has at hand: its input buffer, or what has been converted from that.
//
// No more is converted than is needed, so that the position is right and bytes can be read afterwards.
#pragma once

#include "runtime/core/io/io.h"

namespace rvm {

class TextInput {
 public:
  enum class Step : uint8_t { Character, Line, Everything };

  explicit TextInput(IO& io)
      : io_(io.for_reading()),
        decodes_(io.coding().decodes()),
        queue(decodes_ ? io.decoded : io.input),
        encoding(io.coding().read_encoding()) {}

  // Adds to the queue. False at the end of the file.
  bool fill(Step step) { return decodes_ ? decode(step) : io_.fill(); }
  bool has(size_t count);  // Fills until there are so many bytes.
  // Of the character at this offset in the queue, reading more if that is needed to tell.
  size_t character_length_at(size_t offset);
  String& take(size_t count);

 private:
  bool decode(Step step);
  size_t piece_length(Step step) const;
  std::optional<std::string_view> convert_simply(std::string_view piece) const;
  void convert(size_t count, bool is_last);

  IO& io_;
  bool decodes_;

 public:
  ByteQueue& queue;
  const EncodingId encoding;
};

}  // namespace rvm
