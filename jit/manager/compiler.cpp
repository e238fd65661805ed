// Finding the C compiler, and its flags. GCC and Clang both accept all of them, so a wrapper script may hide either.
#include "jit/manager/compiler.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include "headers/processor.h"
#include "jit/manager/fault.h"
#include "jit/manager/files.h"
#include "jit/manager/trust.h"

namespace rvm::jit {
namespace {

constexpr const char* kCodeFlags[] = {
    "-std=gnu11", "-fPIC", "-pipe",
    // The same arithmetic and view of memory as the interpreter.
    "-fno-strict-aliasing", "-fwrapv", "-ffp-contract=off", "-fno-math-errno", "-fsigned-char",
    // Calls go straight to their target, and no C++ exception crosses generated code.
    "-fno-plt", "-fno-semantic-interposition", "-fno-stack-protector", "-fno-asynchronous-unwind-tables",
    // Packing an exit's values into vectors only slows the code before it.
    "-fno-tree-slp-vectorize"};

// GCC's passes that our own have left nothing to do. Without them -O2 takes little more than half the time.
constexpr const char* kSkippedPasses[] = {"-fno-tree-pta",
                                          "-fno-ipa-modref",
                                          "-fno-ipa-pure-const",
                                          "-fno-ipa-icf",
                                          "-fno-tree-sra",
                                          "-fno-tree-bit-ccp",
                                          "-fno-forward-propagate",
                                          "-fno-dse",
                                          "-fno-tree-reassoc",
                                          "-fno-tree-slsr",
                                          "-fno-gcse",
                                          "-fno-tree-pre",
                                          "-fno-tree-vrp",
                                          "-fno-schedule-insns2",
                                          "-fno-code-hoisting",
                                          "-fno-rerun-cse-after-loop",
                                          "-fno-tree-vectorize",
                                          "-fno-tree-tail-merge",
                                          "-fno-crossjumping"};
// Loops are left as they come, but cold paths are moved out of the way.
constexpr const char* kQuickTierFlags[] = {"-fno-tree-loop-optimize",
                                           "-fno-move-loop-invariants",
                                           "-fno-tree-sink",
                                           "-fno-tree-ch",
                                           "-fno-tree-dominator-opts",
                                           "-fno-thread-jumps",
                                           "-fno-tree-fre",
                                           "-fno-tree-dse",
                                           "-fno-ssa-phiopt",
                                           "-fno-tree-copy-prop",
                                           "-freorder-blocks-algorithm=stc",
                                           "-fcaller-saves"};

// The runtime and the C library are resolved at load, so the linker need not read them. Two segments instead of four
// make each loaded unit smaller.
constexpr const char* kLinkFlags[] = {"-shared", "-nostdlib", "-Wl,--build-id=none,-z,noseparate-code,-z,norelro",
                                      "-lgcc"};

bool is_program(const std::string& path) {
  struct stat status;
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && access(path.c_str(), X_OK) == 0;
}

std::string find_program(const std::string& name, const LaunchEnvironment& environment) {
  if (name.find('/') != std::string::npos) {
    std::string path = environment.absolute(name);
    return is_program(path) ? path : "";
  }
  const std::string folders = environment.variable("PATH", "/usr/bin:/bin") + ":";
  for (size_t start = 0, end; (end = folders.find(':', start)) != std::string::npos; start = end + 1) {
    std::string path = folders.substr(start, end - start) + "/" + name;
    if (end > start && is_program(environment.absolute(path))) return environment.absolute(path);
  }
  return "";
}

std::string find_compiler(const std::string& chosen, const LaunchEnvironment& environment) {
  const auto names = chosen.empty() ? std::vector<std::string>{"cc", "gcc", "clang"} : std::vector{chosen};
  for (const std::string& name : names) {
    std::string path = find_program(name, environment);
    if (!path.empty()) return path;
  }
  throw Fault(fmt::format("cannot find the C compiler {}", names[0]));
}

}  // namespace

Compiler::Compiler(const JitOptions& options, const LaunchEnvironment& environment)
    : options_(options),
      path_(find_compiler(options.compiler, environment)),
      resolved_path_(trusted_path(path_, "the C compiler")),
      identity_(file_identity(resolved_path_)) {}

std::string Compiler::fingerprint(int level) const {
  std::string text = identity_;
  for (const std::string& word : start_command(level)) text += '\0' + word;
  for (const char* flag : kLinkFlags) text.append(1, '\0').append(flag);
  return text;
}

Command Compiler::precompile(int level, const std::string& header, const std::string& output) const {
  check_unchanged();
  Command command = start_command(level);
  // Clang reads the header's text again from the path it was precompiled at, which a later run does not have.
  if (is_named("clang")) {
    command.insert(command.end(), {"-Xclang", "-fmodules-embed-all-files"});
  }
  command.insert(command.end(), {"-x", "c-header", header, "-o", output});
  return command;
}

Command Compiler::compile(int level, const std::string& header, const std::string& source,
                          const std::string& output) const {
  check_unchanged();
  Command command = start_command(level);
  command.insert(command.end(), {"-include", header, source, "-o", output});
  command.insert(command.end(), std::begin(kLinkFlags), std::end(kLinkFlags));
  return command;
}

Command Compiler::start_command(int level) const {
  Command command = {resolved_path_, path_, fmt::format("-O{}", options_.debug ? 0 : level)};
  if (options_.debug) command.emplace_back("-g");
  if (options_.maps_code) {
    // Line numbers change no instruction. Each statement is to show in them, even if it only calls into the header.
    command.insert(command.end(), {"-g1", "-gz=none"});
    if (is_named("gcc")) command.emplace_back("-gstatement-frontiers");
    if (is_named("clang")) command.emplace_back("-Dalways_inline=always_inline,nodebug");
  }
  command.emplace_back(options_.warnings ? "-Wall" : "-w");
  if (options_.warnings) command.emplace_back("-Wno-unused");
  command.insert(command.end(), std::begin(kCodeFlags), std::end(kCodeFlags));
  command.insert(command.end(), std::begin(processor::kUnitFlags), std::end(processor::kUnitFlags));
  if (is_named("gcc")) {
    command.insert(command.end(), std::begin(kSkippedPasses), std::end(kSkippedPasses));
    if (level == 1) command.insert(command.end(), std::begin(kQuickTierFlags), std::end(kQuickTierFlags));
  }
  return command;
}

bool Compiler::is_named(const char* name) const {
  return resolved_path_.find(name, resolved_path_.rfind('/')) != std::string::npos;
}

void Compiler::check_unchanged() const {
  if (file_identity(resolved_path_) != identity_) throw Fault(fmt::format("the C compiler {} has changed", path_));
}

}  // namespace rvm::jit
