#include "runtime/core/loading/scripts.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "runtime/core/concurrency/fiber.h"
#include "runtime/core/library.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/tracing.h"
#include "runtime/interp/unwind.h"
#include "runtime/interp/warnings.h"
#include "runtime/packed/folder.h"

namespace rvm {
namespace {

EncodingId source_encoding(const std::string& name) {
  const std::optional<EncodingId> encoding = find_encoding(name);
  if (!encoding) raise_error(classes.ArgumentError, "unknown or invalid encoding in the magic comment");
  if (!is_ascii_compatible(*encoding)) raise_error(classes.ArgumentError, "{} is not ASCII compatible", name);
  return *encoding;
}

int count_lines(std::string_view text) {
  return static_cast<int>(std::ranges::count(text, '\n')) + (text.empty() || text.ends_with('\n') ? 0 : 1);
}

// The kernel answers this in one walk, where `realpath` walks again for each part. False where it cannot.
bool is_real_path(const std::string& path) {
  const auto has = [&](const char* part) { return path.find(part) != std::string::npos; };
  if (!path.starts_with('/') || path.ends_with('/') || has("//") || has("/./") || has("/../") || path.ends_with('.'))
    return false;
  const open_how how = {.flags = O_PATH | O_CLOEXEC, .mode = 0, .resolve = RESOLVE_NO_SYMLINKS};
  const long descriptor = syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how);
  if (descriptor >= 0) close(static_cast<int>(descriptor));
  return descriptor >= 0;
}

}  // namespace

CoverageHooks coverage_hooks;
std::optional<bool> frozen_string_literals_by_default;
bool notes_string_origins = false;

stack::Compilation compile_quietly(std::string_view source, stack::CompileOptions options) {
  check_stack_depth();
  options.frozen_string_literals = frozen_string_literals_by_default;
  options.notes_string_origins = notes_string_origins;
  options.check_regexp = check_regexp_literal;
  options.name_groups = names_of_groups;
  stack::Compilation compilation;
  run_on_large_stack([&] { compilation = stack::compile(source, options); });
  return compilation;
}

Script& compile_script(std::string_view source, stack::CompileOptions options, CompileFindings* findings) {
  std::optional<stack::CoveragePlan> plan;
  if (coverage_hooks.plan != nullptr && (!options.eval || coverage_hooks.measures_evals)) {
    options.coverage = &plan.emplace(coverage_hooks.plan());
  }
  const std::string path = options.path;
  const int first_line = options.first_line;
  stack::Compilation compilation = compile_quietly(source, std::move(options));
  const EncodingId encoding = source_encoding(compilation.encoding);
  auto& script = make_internal<Script>();
  script.code = std::move(compilation.code);
  script.path = path;
  script.encoding = encoding;
  // Before a warning can run Ruby code that takes the same counters.
  if (plan && script.code) {
    const std::string_view program = source.substr(0, compilation.data_offset.value_or(source.size()));
    coverage_hooks.record(script, *plan, first_line + count_lines(program) - 1);
  }
  for (const stack::CompileWarning& warning : compilation.warnings) {
    if (!warning.verbose_only || is_verbose()) warn_at(path, warning.line, warning.message);
  }
  if (!script.code) {
    const Value error = make_exception(classes.SyntaxError, compilation.error);
    set_ivar(error, "@__path"_sym, String::make(path));
    raise_exception(error);
  }
  if (active_jit != nullptr) active_jit->script_compiled(*script.code);
  if (!plan) {  // Coverage knows a method by the address of its code.
    run_on_large_stack([&] { std::ranges::for_each(script.code->children, &stack::Child::pack); });
  }
  heap::note_external_growth(source.size() * 2);
  if (findings != nullptr) *findings = {compilation.data_offset, !compilation.warnings.empty()};
  return script;
}

void announce_script(Script& script, Value eval_text) {
  if (event_hook != nullptr) event_hook("script_compiled"_sym, Array::of(script, eval_text));
}

std::optional<std::string> read_source(int descriptor) {
  std::string source;
  char chunk[1 << 14];
  while (true) {
    const ssize_t count = read(descriptor, chunk, sizeof chunk);
    if (count == 0) return source;
    if (count < 0 && errno != EINTR) return std::nullopt;
    if (count > 0) source.append(chunk, count);
  }
}

std::optional<std::string> read_source_file(const std::string& path) {
  if (std::optional<std::string> source = packed::read_file(path.c_str())) return source;
  const int descriptor = packed::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return std::nullopt;
  std::optional<std::string> source = read_source(descriptor);
  const int error = errno;
  close(descriptor);
  errno = error;
  return source;
}

std::string real_path(const std::string& path) {
  if (!packed::locate(path.c_str()).is_packed() && is_real_path(path)) return path;
  const std::unique_ptr<char, decltype(&free)> resolved(packed::realpath(path.c_str()), free);
  return resolved ? resolved.get() : path;
}

}  // namespace rvm
