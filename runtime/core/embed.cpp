// A build tool: compiles the core library's Ruby files and writes the C++ that defines `embedded_files`.
//
// Usage: embed OUTPUT [--count-lines] BOOT_FILE... --on-demand FILE...
//
// With --count-lines the code has coverage counters, and OUTPUT.lines names the file and line of each, in their order.
#include <fmt/format.h>
#include <fmt/os.h>

#include <fstream>
#include <iterator>

#include "gen/stack/compile.h"
#include "gen/stack/coverage.h"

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
  const bool counts_lines = argc > 2 && std::string_view(argv[2]) == "--count-lines";
  std::vector<std::string> counted_lines;
  for (int index = counts_lines ? 3 : 2; index < argc; ++index) {
    const std::string path = argv[index];
    if (path == "--on-demand") {
      run_at_boot = false;
      continue;
    }
    std::ifstream file(path);
    const std::string source(std::istreambuf_iterator<char>(file), {});
    rvm::stack::CoveragePlan plan{.counts_lines = true, .next_counter = static_cast<uint32_t>(counted_lines.size())};
    const auto compilation = rvm::stack::compile(source, {.path = path,
                                                          .frozen_string_literals = false,
                                                          .core = true,
                                                          .enclosing_locals = {},
                                                          .coverage = counts_lines ? &plan : nullptr});
    if (!compilation.code) {
      fmt::print(stderr, "{}\n", compilation.error);
      return 1;
    }
    const std::string name = path.substr(path.rfind(kRoot) + kRoot.size());
    rows += fmt::format("    {{\"{}\", {}, {}}},\n", name, as_literal(rvm::stack::serialise(*compilation.code)),
                        run_at_boot);
    counted_lines.resize(plan.next_counter);
    for (const auto& [line, counter] : plan.lines) counted_lines[counter] = fmt::format("{}{}:{}", kRoot, name, line);
  }
  if (counts_lines) fmt::output_file(fmt::format("{}.lines", argv[1])).print("{}\n", fmt::join(counted_lines, "\n"));
  fmt::output_file(argv[1]).print(
      "#include \"runtime/core/embedded.h\"\n"
      "static constexpr rvm::EmbeddedFile kFiles[] = {{\n{}}};\n"
      "std::span<const rvm::EmbeddedFile> rvm::embedded_files() {{ return kFiles; }}\n",
      rows);
  return 0;
}
