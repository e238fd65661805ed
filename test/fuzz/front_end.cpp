// The libFuzzer target: any bytes must give either a syntax error or stack code that keeps its promises.
#include <fmt/core.h>

#include <cstdlib>

#include "gen/rtl/code.h"
#include "gen/stack/compile.h"
#include "test/gen/stack_verifier.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t count) {  // NOLINT(readability-identifier-naming)
  rvm::stack::CompileOptions options;
  options.path = "fuzz.rb";
  const auto compilation = rvm::stack::compile({reinterpret_cast<const char*>(bytes), count}, options);
  if (!compilation.code) return 0;
  if (const std::string fault = rvm::stack::verify(*compilation.code); !fault.empty()) {
    fmt::print(stderr, "{}\n", fault);
    std::abort();
  }
  rvm::rtl::disassemble(*compilation.code);
  return 0;
}
