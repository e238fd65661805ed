// The JIT's settings, as the user gave them. A number left empty means the default of the part that reads it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace rvm {

struct JitOptions {
  using Number = std::optional<uint32_t>;

  // Those who ask for the compiler's files or warnings need it to run.
  bool uses_store() const { return store && !save_temps && !warnings && !debug; }

  bool enabled = false;

  // Reports.
  uint32_t verbosity = 0;
  bool profile = false;
  bool perf_map = false;
  bool maps_code = false;  // Tells rvm's profiler which Ruby code each address stands for.

  // What is compiled, and when.
  bool trains = false;
  bool ahead_of_time = false;
  bool wait = false;
  Number threshold;
  Number osr_threshold;
  Number max_mutations;
  Number max_loaded_units;
  Number tier;

  // The optimiser.
  bool inlining = true;
  bool escape_analysis = true;
  bool osr = true;
  Number inline_size;
  Number hot_inline_size;
  Number force_exit;

  // The C compiler.
  std::string compiler;  // A path, or a name to find on PATH. Empty means `cc`.
  Number threads;
  Number timeout_seconds;
  bool save_temps = false;
  bool warnings = false;
  bool debug = false;

  // The code store.
  bool store = true;
  std::string store_folder;  // Empty means the user's cache folder.
  Number store_megabytes;
};

}  // namespace rvm
