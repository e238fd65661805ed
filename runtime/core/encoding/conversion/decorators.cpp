// Steps that change newlines or escape for XML. Their text is in an ASCII-compatible encoding.
#include "runtime/core/encoding/conversion/step.h"

namespace rvm::conversion {
namespace {

// Rewrites each of the `special` bytes.
class Replacer : public Step {
 public:
  Replacer(std::string_view special, const char* newline = nullptr) : special_(special), newline_(newline) {}

  Reading run(std::string_view& input, std::string& output, bool just_one) override {
    const std::string_view taken = input.substr(0, just_one ? 1 : input.size());
    for (const char byte : taken) {
      if (is_among(byte, special_)) {
        output += replacement(byte);
      } else {
        output += byte;
      }
    }
    input.remove_prefix(taken.size());
    return {};
  }

 private:
  const char* replacement(char byte) const {
    switch (byte) {
      case '&': return "&amp;";
      case '<': return "&lt;";
      case '>': return "&gt;";
      case '"': return "&quot;";
      case '\'': return "&apos;";
      default: return newline_;
    }
  }

  std::string_view special_;
  const char* newline_;
};

class NewlineUnifier : public CharacterStep<NewlineUnifier> {
 public:
  Reading convert(std::string_view input, std::string& output) {
    if (input[0] != '\n') flush(output);
    after_return_ = input[0] == '\r';
    if (!after_return_) output += input[0];
    return {1};
  }

  void flush(std::string& output) override {
    if (std::exchange(after_return_, false)) output += '\n';
  }

 private:
  bool after_return_ = false;
};

class Quoter : public CharacterStep<Quoter> {
 public:
  Reading convert(std::string_view input, std::string& output) {
    flush(output);
    output += input[0];
    return {1};
  }

  void flush(std::string& output) override {
    if (!std::exchange(opened_, true)) output += '"';
  }

  void finish(std::string& output) override {
    flush(output);
    output += '"';
  }

 private:
  bool opened_ = false;
};

}  // namespace

std::unique_ptr<Step> decorator_step(std::string_view name) {
  if (name == "universal_newline" || name == "lf_newline") return std::make_unique<NewlineUnifier>();
  if (name == "crlf_newline") return std::make_unique<Replacer>("\n", "\r\n");
  if (name == "cr_newline") return std::make_unique<Replacer>("\n", "\r");
  if (name == "amp_escape") return std::make_unique<Replacer>("&");
  if (name == "xml_text_escape") return std::make_unique<Replacer>("&<>");
  if (name == "xml_attr_content_escape") return std::make_unique<Replacer>("&<>\"'");
  return name == "xml_attr_quote" ? std::make_unique<Quoter>() : nullptr;
}

}  // namespace rvm::conversion
