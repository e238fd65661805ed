// Every Ruby file of the project compiles to stack code that keeps its promises and survives serialisation.
#include <filesystem>
#include <fstream>
#include <iterator>
#include "test/support/catch.h"

#include "gen/stack/compile.h"
#include "test/gen/stack_verifier.h"

using namespace rvm;

TEST_CASE("the project's Ruby files compile to sound stack code") {
  const std::filesystem::path root = PROJECT_ROOT;
  for (const char* folder : {"runtime", "test", "scripts"}) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(root / folder)) {
      if (entry.path().extension() != ".rb") continue;
      std::ifstream file(entry.path());
      stack::CompileOptions options;
      options.path = entry.path();
      const stack::Compilation compilation =
          stack::compile(std::string(std::istreambuf_iterator<char>(file), {}), options);
      INFO(options.path);
      REQUIRE(compilation.error.empty());
      CHECK(stack::verify(*compilation.code).empty());
      const std::string bytes = stack::serialise(*compilation.code);
      CHECK(stack::disassemble(*stack::deserialise(bytes)) == stack::disassemble(*compilation.code));
    }
  }
}

TEST_CASE("the verifier notices a stack that runs dry") {
  stack::Code code;
  code.instructions = {{stack::Opcode::Pop}, {stack::Opcode::PushNil}, {stack::Opcode::Leave}};
  CHECK_FALSE(stack::verify(code).empty());
}
