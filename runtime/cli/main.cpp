// Wires the command line, the runtime and the JIT together.
#include <fmt/core.h>

#include "jit/engine/engine.h"
#include "jit/records/store_command.h"
#include "runtime/capi/capi.h"
#include "runtime/cli/exec.h"
#include "runtime/cli/one_file.h"
#include "runtime/cli/options.h"
#include "runtime/cli/program.h"
#include "runtime/core/boot.h"
#include "runtime/ext/extensions.h"
#include "runtime/heap/log.h"
#include "runtime/interp/call.h"
#include "runtime/interp/interpreter.h"
#include "runtime/interp/unwind.h"
#include "runtime/object/shape.h"
#include "runtime/packed/archive.h"

namespace {

using namespace rvm;

int run(void* context) {
  const Options& options = *static_cast<const Options*>(context);
  // It is never destroyed, and comes before the core library so that all code counts its calls.
  if (options.jit.enabled && options.action != Action::Compile)
    new jit::Engine({options.jit, options.dump.ir, options.dump.c}, options.script.value_or("-"));
  register_extensions();
  capi::register_loader();
  const Value booted = protect([] { return boot_core_library(), Value::nil(); });
  packed::finish_check();
  if (booted.is_unwind()) {
    fmt::print(stderr, "rvm: the core library failed to load: {}\n", inspect(pending_unwind.value));
    return 1;
  }
  if (options.gc_log) heap::start_logging();
  if (options.gc_stress) heap::set_stress(options.gc_stress_interval.value_or(1));
  jit::define_ruby_interface();
  const int status = run_main_program(options);
  if (active_jit != nullptr) active_jit->before_exit();
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  packed::open_archive();
  Options options = packed::is_running() ? options_of_packed_program(argc, argv) : parse_options(argc, argv);
  if (!options.error) check_compile_options(options);
  for (const std::string& warning : options.warnings) fmt::print(stderr, "rvm: warning: {}\n", warning);
  if (!options.error) prepare_profile(options);
  if (options.error) {
    fmt::print(stderr, "rvm: {} (RuntimeError)\n", *options.error);
    return 1;
  }
  if (options.action == Action::ShowHelp) {
    fmt::print("{}", help_text());
    return 0;
  }
  if (options.store_command == StoreCommand::Show) return jit::show_store(options.jit);
  if (options.store_command == StoreCommand::Clear) return jit::clear_store(options.jit);
  if (options.action == Action::Exec) return exec_command(options);
  return run_on_main_stacks(run, &options);
}
