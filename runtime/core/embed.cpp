// A build tool: compiles the core library's Ruby files and writes the C++ that defines `embedded_files`.
//
// Usage: embed OUTPUT [--count-lines] BOOT_FILE... --on-demand FILE...
//
// With --count-lines there is a second form of each file, with coverage counters, which runs if RVM_CORE_COVERAGE is
// set. OUTPUT.lines names the file and line of each counter, in their order.
#include <fmt/format.h>
#include <fmt/os.h>

#include <cstdlib>
#include <fstream>
#include <iterator>
#include <span>

#include "gen/stack/compile.h"
#include "gen/stack/coverage.h"

namespace {

std::string as_literal(std::string_view bytes) {
  std::string text;
  for (const char byte : bytes) text += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  return fmt::format("{{\"{}\", {}}}", text, bytes.size());
}

std::string compile_file(const std::string& path, bool run_at_boot, rvm::stack::CoveragePlan* plan) {
  std::ifstream file(path);
  const std::string source(std::istreambuf_iterator<char>(file), {});
  const auto compilation = rvm::stack::compile(source, {.path = path,
                                                        .frozen_string_literals = false,
                                                        .core = true,
                                                        .separates_declarations = run_at_boot && plan == nullptr,
                                                        .enclosing_locals = {},
                                                        .coverage = plan});
  if (compilation.code) return rvm::stack::serialise(*compilation.code);
  fmt::print(stderr, "{}\n", compilation.error);
  std::exit(1);
}

// The code has counters if there is a list for their lines.
std::string define_table(std::string_view name, std::span<char*> arguments, std::vector<std::string>* counted_lines) {
  constexpr std::string_view kRoot = "runtime/";
  std::string rows;
  bool run_at_boot = true;
  rvm::stack::CoveragePlan plan{.counts_lines = true};
  for (const std::string path : arguments) {
    if (path == "--on-demand") {
      run_at_boot = false;
      continue;
    }
    const std::string file = path.substr(path.rfind(kRoot) + kRoot.size());
    const std::string code = compile_file(path, run_at_boot, counted_lines != nullptr ? &plan : nullptr);
    rows += fmt::format("    {{\"{}\", {}, {}}},\n", file, as_literal(code), run_at_boot);
    if (counted_lines == nullptr) continue;
    counted_lines->resize(plan.next_counter);
    for (const auto& [line, counter] : plan.lines)
      (*counted_lines)[counter] = fmt::format("{}{}:{}", kRoot, file, line);
    plan.lines.clear();
  }
  return fmt::format("static constexpr rvm::EmbeddedFile {}[] = {{\n{}}};\n", name, rows);
}

}  // namespace

int main(int argc, char** argv) {
  const bool counts_lines = argc > 2 && std::string_view(argv[2]) == "--count-lines";
  const std::span<char*> files(argv + (counts_lines ? 3 : 2), argv + argc);
  std::string tables = define_table("kFiles", files, nullptr);
  std::string_view choice = "kFiles";
  if (counts_lines) {
    std::vector<std::string> lines;
    tables += define_table("kCounted", files, &lines);
    tables += "#include <cstdlib>\n";
    choice = "std::getenv(\"RVM_CORE_COVERAGE\") ? kCounted : kFiles";
    fmt::output_file(fmt::format("{}.lines", argv[1])).print("{}\n", fmt::join(lines, "\n"));
  }
  fmt::output_file(argv[1]).print(
      "#include \"runtime/core/embedded.h\"\n{}"
      "std::span<const rvm::EmbeddedFile> rvm::embedded_files() {{ return {}; }}\n",
      tables, choice);
  return 0;
}
