// The steps of one conversion, and the text that waits between them. Nothing here runs Ruby code.
//
// Every character is converted, or reported as a Failure. A failure is reported only once all that came before it has
// reached the output, so that a replacement lands in its place.
#pragma once

#include <vector>

#include "runtime/core/encoding/conversion/step.h"

namespace rvm::conversion {

struct Failure {
  Problem problem = Problem::None;
  EncodingId from = EncodingId::Binary;  // Of the step that failed.
  EncodingId to = EncodingId::Binary;
  std::string bytes;
  std::string looked_ahead;
};

// The ASCII-compatible encoding through which one such as UTF-16 converts.
std::optional<EncodingId> ascii_compatible_relative(EncodingId encoding);

class Pipeline {
 public:
  struct Stage {
    std::unique_ptr<Step> step;
    EncodingId from = EncodingId::Binary;
    EncodingId to = EncodingId::Binary;
    std::string decorator;  // Its name, or else it converts between the two encodings.
    std::string waiting;
    size_t taken = 0;  // Of `waiting`.
  };

  // These two give false if there is no such conversion.
  bool add_conversion(EncodingId from, EncodingId to);
  bool add_decorator(std::string_view name);
  const std::vector<Stage>& stages() const { return stages_; }
  std::optional<EncodingId> source_encoding() const;
  std::optional<EncodingId> destination_encoding() const;

  // Takes one character from `source`, or many, and gives false if it stopped at a `failure`. An unfinished character
  // is kept for the next call.
  bool advance(std::string_view& source, bool just_one);
  bool finish();
  bool is_idle() const { return idle_; }  // Whether the last `advance` left nothing that could be converted yet.
  bool is_finished() const { return finished_ == stages_.size() + 1; }
  // Whether a failure may come to light after more of the source has been taken.
  bool may_fail_late() const;
  std::string put_back(size_t most);  // Gives up the last of the bytes that a failure looked ahead at.

  std::optional<EncodingId> insertion_encoding() const;
  void insert(std::string_view text);  // It is in that encoding, and is not decorated.

  std::string output;
  Failure failure;

 private:
  std::string& output_of(size_t stage) { return stage + 1 < stages_.size() ? stages_[stage + 1].waiting : output; }
  bool ends_incompatibly() const;
  bool fail(size_t stage, std::string_view& input, Reading reading);
  Reading run(size_t stage, std::string_view& input, bool just_one);
  bool drain();
  bool advance_held(std::string_view& source);

  std::vector<Stage> stages_;
  std::string held_;  // Taken from the source, but not yet converted.
  bool idle_ = true;
  size_t finished_ = 0;  // How many stages have been, and then one more.
};

}  // namespace rvm::conversion
