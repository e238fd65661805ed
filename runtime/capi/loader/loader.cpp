// Checking an extension, mapping it, and running its Init function.
#include <dlfcn.h>

#include <algorithm>
#include <filesystem>

#include "runtime/capi/api/api.h"
#include "runtime/capi/boundary/faults.h"
#include "runtime/capi/capi.h"
#include "runtime/capi/loader/missing_functions.h"
#include "runtime/capi/loader/packed_libraries.h"
#include "runtime/capi/loader/stand_in_library.h"
#include "runtime/core/boot.h"
#include "runtime/core/concurrency/fiber.h"
#include "runtime/core/reflection/stack_frames.h"
#include "runtime/heap/chunks.h"

namespace rvm::capi {
namespace {

// An extension that calls any of these may look at its caller's variables.
constexpr std::string_view kFrameReaders[] = {"rb_binding_new", "rb_eval_string", "rb_eval_string_protect",
                                              "rb_backref_get", "rb_lastline_get"};

// "3.1" for both libruby.so.3.1 and libruby-3.1.so.3.1.
std::string series_of(const std::string& soname) {
  const size_t start = std::min(soname.find_first_of("0123456789"), soname.size());
  return soname.substr(start, 3);
}

void choose_abi(const std::string& path, std::string_view series) {
  const auto* found = std::ranges::find(kAbis, series, &Abi::series);
  if (found == std::end(kAbis)) {
    raise_error(classes.LoadError,
                "{} is a C extension, and rvm loads those of an installed Ruby {} to {}: "
                "install one, or name its prefix in RVM_RUBY_HOME",
                path, std::begin(kAbis)->series, std::rbegin(kAbis)->series);
  }
  start_mirroring(*found);
  start_catching_faults();
  set_poll_handler(Poll::Extension, run_deferred_work);
  fiber_stack_size = StackSize::FiberForExtensions;
  start_api();
}

void stand_in_for_libruby(const std::string& path, const std::string& soname) {
  static auto& supplied = *new std::vector<std::string>;
  if (const std::string series = series_of(soname); !series.empty() && series != abi.series) {
    raise_error(classes.LoadError,
                "{} was built for Ruby {}, but the installed Ruby is {}: "
                "reinstall its gem, or name the prefix of a Ruby {} in RVM_RUBY_HOME",
                path, series, abi.series, series);
  }
  if (std::ranges::count(supplied, soname) != 0) return;
  load_stand_in_library(soname, {});
  supplied.push_back(soname);
}

void prepare_for(const std::string& path, const Imports& imports, std::string_view installed_series) {
  if (imports.is_cut_short) raise_error(classes.LoadError, "{} is cut short: reinstall its gem", path);
  const auto libruby = std::ranges::find_if(imports.libraries, is_libruby);
  if (abi.series.empty()) choose_abi(path, installed_series);
  if (libruby != imports.libraries.end()) stand_in_for_libruby(path, *libruby);
  supply_missing_functions(path, imports);
  for (const Imports::Name& name : imports.names) {
    export_variable(name.text);
    if (name.text == "rb_debug_inspector_open") keep_frames_readable();
  }
}

bool reads_frames(const Imports& imports) {
  const auto is_reader = [](const Imports::Name& name) { return std::ranges::count(kFrameReaders, name.text) != 0; };
  return std::ranges::any_of(imports.names, is_reader);
}

// `series` is the installed Ruby's, or nil.
Value load_extension(String& name, Value series) {
  const std::string path(name.view());
  const std::optional<Imports> imports = read_imports(path);
  if (imports) prepare_for(path, *imports, series.is_nil() ? "" : series.as<String>().view());
  note_extension(path);
  heap::stop_using_first_blocks();
  void* library = load_if_packed(path.c_str()) ? dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL) : nullptr;
  if (library == nullptr || !imports) raise_error(classes.LoadError, "{} - {}", dlerror() ?: "not an extension", path);
  const std::string file_name = std::filesystem::path(path).filename();
  const std::string init_name = "Init_" + file_name.substr(0, file_name.find('.'));
  const auto init = reinterpret_cast<void (*)()>(dlsym(library, init_name.c_str()));
  if (init == nullptr) raise_error(classes.LoadError, "undefined symbol: {} - {}", init_name, path);

  const Effects outer =
      std::exchange(effects_of_new_methods, reads_frames(*imports) ? Effects::CallerFrame : Effects::Anything);
  const Value result = call_from_ruby({.self = main_object()}, [&] { return init(), VALUE::nil(); });
  effects_of_new_methods = outer;
  if (!result.is_unwind()) complete_digest_plug_ins();
  return result;
}

}  // namespace

void register_loader() { define_primitive("load_extension", load_extension); }

}  // namespace rvm::capi
