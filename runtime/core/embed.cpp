// A build tool: compiles the core library's Ruby files and writes the C++ that defines `embedded_files`.
//
// Usage: embed OUTPUT BOOT_FILE... --on-demand FILE...
#include <fmt/core.h>
#include <fmt/os.h>

#include <fstream>
#include <iterator>

#include "gen/stack/compile.h"

namespace {

std::string as_literal(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  return fmt::format("{{\"{}\", {}}}", text, bytes.size());
}

}  // namespace

int main(int argc, char** argv) {
  constexpr std::string_view kRoot = "runtime/";
  std::string rows;
  bool run_at_boot = true;
  for (int index = 2; index < argc; ++index) {
    const std::string path = argv[index];
    if (path == "--on-demand") {
      run_at_boot = false;
      continue;
    }
    std::ifstream file(path);
    const std::string source(std::istreambuf_iterator<char>(file), {});
    const auto compilation = rvm::stack::compile(
        source, {.path = path, .frozen_string_literals = false, .core = true, .enclosing_locals = {}});
    if (!compilation.code) {
      fmt::print(stderr, "{}\n", compilation.error);
      return 1;
    }
    rows += fmt::format("    {{\"{}\", {}, {}}},\n", path.substr(path.rfind(kRoot) + kRoot.size()),
                        as_literal(rvm::stack::serialise(*compilation.code)), run_at_boot);
  }
  fmt::output_file(argv[1]).print(
      "#include \"runtime/core/embedded.h\"\n"
      "static constexpr rvm::EmbeddedFile kFiles[] = {{\n{}}};\n"
      "std::span<const rvm::EmbeddedFile> rvm::embedded_files() {{ return kFiles; }}\n",
      rows);
  return 0;
}
