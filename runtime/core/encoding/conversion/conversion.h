// A Pipeline with its options: which failures it mends, and the errors for the rest. String#encode runs one over a
// whole String, and Encoding::Converter runs one piece by piece.
#pragma once

#include "runtime/core/encoding/conversion/options.h"
#include "runtime/core/encoding/conversion/pipeline.h"

namespace rvm::conversion {

// An end of a conversion, as the program named it.
struct Endpoint {
  static Endpoint from(Value encoding_or_name);
  std::string_view name() const { return encoding ? encoding_name(*encoding) : unknown_name; }

  std::optional<EncodingId> encoding;
  std::string unknown_name;
};

class Conversion : public Pipeline {
 public:
  // Raises Encoding::ConverterNotFoundError. With two empty names it only decorates.
  void open(const Endpoint& from, const Endpoint& to, const Options& options);

  String& replacement() const;
  bool set_replacement(String& text);  // False if it cannot be converted.
  String* converted_for_insertion(String& text) const;

  bool mend();  // Puts something in the place of the failure, if the flags ask for that.
  Value error() const;

  uint32_t flags = 0;

 private:
  bool insert_references();
  std::string describe_undefined() const;

  std::optional<std::string> replacement_;
};

std::string step_name(EncodingId encoding);  // As errors spell it.

}  // namespace rvm::conversion
