// Building one unit. The store and the precompiled header only save time: a fault in either is passed over.
#include "jit/manager/toolchain.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "jit/manager/fault.h"
#include "jit/manager/files.h"

namespace rvm::jit {
namespace {

constexpr unsigned kDefaultTimeoutSeconds = 30;
constexpr unsigned kHeaderTimeoutSeconds = 10;
constexpr size_t kLongestLog = 64 * 1024;
constexpr size_t kLongestReason = 300;
constexpr const char* kPlainHeader = "header.h";

// GCC and Clang both read NAME.gch in place of an -include of NAME.
std::string precompiled_header_name(int level) { return fmt::format("header-O{}.h", level); }

std::string source_of(const Job& job) {
  std::string source;
  for (size_t position = 0; position < job.units.size(); ++position) {
    source += fmt::format("#define RVM_POSITION {}\n{}\n#undef RVM_POSITION\n", position, job.units[position]);
  }
  return source;
}

// Removes a file at the end of a scope.
struct Scratch {
  std::string path;
  bool keep = false;
  ~Scratch() {
    if (!keep) unlink(path.c_str());
  }
};

std::string describe_failure(const std::string& compiler, int status, std::string_view log) {
  if (WIFSIGNALED(status)) return fmt::format("{} was killed by signal {}", compiler, WTERMSIG(status));
  const size_t error = log.find("error");
  if (error != std::string_view::npos) log.remove_prefix(log.rfind('\n', error) + 1);
  std::string line(log.substr(0, std::min(log.find('\n'), kLongestReason)));
  std::erase_if(line, [](char byte) { return byte < ' '; });
  return fmt::format("{} failed with status {}{}{}", compiler, WEXITSTATUS(status), line.empty() ? "" : ": ", line);
}

}  // namespace

Toolchain::Toolchain(const ToolchainSettings& settings, JobQueue& queue)
    : settings_(settings),
      options_(settings.options),
      queue_(queue),
      compiler_(options_, settings.environment),
      timeout_seconds_(options_.timeout_seconds.value_or(kDefaultTimeoutSeconds)),
      workspace_(settings.environment, options_.save_temps) {
  if (options_.uses_store()) open_store();
}

// It is the engine that tells the user of a store that cannot be used.
void Toolchain::open_store() {
  for (const int level : {1, 2}) levels_[level - 1].key = digest({settings_.header, compiler_.fingerprint(level)});
  try {
    store_ = CodeStore::open(store_folder(options_, settings_.environment), store_capacity(options_),
                             CodeStore::creation_for(options_));
  } catch (const Fault&) {
    store_ = nullptr;
  }
}

// With the header in the store, the units may be there too, and then this run needs no folder or process at all.
void Toolchain::warm_up(Spawner& spawner, const Job& job) {
  if (store_ && store_->contains(CodeStore::Kind::Header, level_of(job).key)) return;
  prepare_workspace(spawner);
  precompile_header(spawner, job, true);
}

Toolchain::Product Toolchain::build(Spawner& spawner, const Job& job) {
  Level& level = level_of(job);
  const std::string source = source_of(job);
  prepare_workspace(spawner);
  // Precompiling costs more than it saves on a single unit.
  precompile_header(spawner, job, level.was_used.exchange(true) || options_.save_temps);
  const bool is_precompiled = level.header == HeaderState::Precompiled;
  try {
    const std::string header = is_precompiled ? precompiled_header_name(job.level) : kPlainHeader;
    return compile(spawner, job, source, header, timeout_seconds_);
  } catch (const TimedOut&) {
    throw;
  } catch (const Fault&) {
    if (job.abandoned) throw;
  }
  // The compiler may have been killed by chance, or have refused the precompiled header.
  prepare_workspace(spawner);
  Product product = compile(spawner, job, source, kPlainHeader, timeout_seconds_);
  if (is_precompiled) level.header = HeaderState::Unusable;
  return product;
}

void Toolchain::build_empty_unit(Spawner& spawner, const Job& job) {
  prepare_workspace(spawner);
  compile(spawner, job, "", kPlainHeader, std::min(timeout_seconds_, kHeaderTimeoutSeconds));
}

void Toolchain::prepare_workspace(Spawner& spawner) {
  if (workspace_.prepare(spawner) && options_.save_temps) {
    queue_.tell_user(fmt::format("rvm: JIT files are kept in {}\n", workspace_.folder()));
  }
}

// One worker does this; the others use the plain header meanwhile. Only a compiler that hangs is an error here.
void Toolchain::precompile_header(Spawner& spawner, const Job& job, bool may_compile) {
  Level& level = level_of(job);
  HeaderState expected = HeaderState::Plain;
  if (!level.header.compare_exchange_strong(expected, HeaderState::BeingPrepared)) return;

  const std::string header = precompiled_header_name(job.level);
  const std::string output = header + ".gch";
  try {
    std::optional<std::string> image = store_ ? store_->read(CodeStore::Kind::Header, level.key) : std::nullopt;
    if (image) {
      workspace_.provide(output, *image);
    } else if (may_compile) {
      workspace_.provide(header, settings_.header);
      run(spawner, job, compiler_.precompile(job.level, header, output),
          std::min(timeout_seconds_, kHeaderTimeoutSeconds));
      if (store_ && (image = read_file(workspace_.path_of(output))))
        store_->write(CodeStore::Kind::Header, level.key, *image);
    }
    level.header = image || may_compile ? HeaderState::Precompiled : HeaderState::Plain;
  } catch (const TimedOut&) {
    level.header = HeaderState::Unusable;
    throw;
  } catch (const std::exception&) {
    level.header = job.abandoned ? HeaderState::Plain : HeaderState::Unusable;
  }
}

Toolchain::Product Toolchain::compile(Spawner& spawner, const Job& job, std::string_view source,
                                      const std::string& header, unsigned timeout_seconds) {
  const std::string name = fmt::format("{}{}-{}", source.empty() ? "empty" : "unit", job.id, job.serial);
  const bool keep = (options_.save_temps || options_.debug) && !source.empty();
  const Scratch c_file{workspace_.path_of(name + ".c"), keep};
  const Scratch object_file{workspace_.path_of(name + ".so"), keep};

  workspace_.provide(header, settings_.header);
  write_file(c_file.path, source);
  run(spawner, job, compiler_.compile(job.level, header, name + ".c", name + ".so"), timeout_seconds);
  std::optional<std::string> image = read_file(object_file.path);
  if (!image) throw Fault(fmt::format("{} wrote no output", compiler_.path()));
  return {SharedObject::load(*image, options_.debug ? object_file.path : ""), std::move(*image)};
}

void Toolchain::run(Spawner& spawner, const Job& job, const Command& command, unsigned timeout_seconds) {
  const Scratch log_file{workspace_.path_of(fmt::format("{}.log", job.serial))};
  const int status = spawner.run(command, log_file.path, timeout_seconds, job.abandoned);
  if (status == 0 && !options_.warnings) return;

  const std::string log = read_file(log_file.path).value_or("").substr(0, kLongestLog);
  if (options_.warnings) queue_.tell_user(log);
  if (status != 0) throw Fault(describe_failure(compiler_.path(), status, log));
}

}  // namespace rvm::jit
