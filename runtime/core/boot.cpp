#include "runtime/core/boot.h"

#include <vector>

#include "runtime/core/embedded.h"
#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/execution.h"
#include "runtime/interp/interpreter.h"
#include "runtime/object/plans.h"

namespace rvm {
namespace {

int files_being_loaded = 0;

void run_embedded(const EmbeddedFile& file) {
  auto& script = make_internal<Script>();
  script.code = stack::deserialise(file.serialised);
  script.path = "<internal:" + std::string(file.path) + ">";
  script.core = script.is_hidden = true;
  checked(run_file(script, make_internal<Scope>(*classes.Object, nullptr), main_object()));
}

}  // namespace

void boot_core_library() {
  start_collecting_symbols();
  make_builtin_classes();
  define_interpreter_methods();
  define_kernel_area();
  define_reflection_area();
  define_loading_area();
  define_gc_area();
  define_numeric_area();
  define_collection_area();
  define_encoding_area();
  define_string_area();
  define_regexp_area();
  define_io_area();
  define_file_area();
  define_process_area();
  define_time_area();
  define_marshal_area();
  define_concurrency_area();
  define_late_constants();
  // An iterator that runs during the boot keeps the forms that it chooses then.
  note_basic_operators();
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.run_at_boot) run_embedded(file);
  }
  note_basic_operators();
  stop_planning();
}

bool is_loading_embedded() { return files_being_loaded > 0; }

bool load_embedded(std::string_view path) {
  static std::vector<bool> loaded(embedded_files().size());
  for (size_t index = 0; index < loaded.size(); ++index) {
    const EmbeddedFile& file = embedded_files()[index];
    if (file.run_at_boot || file.path != path) continue;
    if (!loaded[index]) {
      loaded[index] = true;
      ++files_being_loaded;
      const Value result = protect([&] { return run_embedded(file), Value::nil(); });
      --files_being_loaded;
      loaded[index] = !result.is_unwind();
      checked(result);
    }
    return true;
  }
  return false;
}

}  // namespace rvm
