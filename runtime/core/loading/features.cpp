// The native half of `require` and `load`: running files, and the libraries that are inside the binary.
#include "runtime/core/loading/features.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "runtime/core/boot.h"
#include "runtime/core/concurrency/thread.h"
#include "runtime/core/embedded.h"
#include "runtime/core/library.h"
#include "runtime/core/loading/loading_area.h"
#include "runtime/core/loading/scripts.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/execution.h"
#include "runtime/object/symbol_search.h"
#include "runtime/packed/folder.h"

namespace rvm {
namespace {

using Definer = void (*)();
SymbolMap<Definer>& native_features = *new SymbolMap<Definer>;

std::string embedded_path(std::string_view feature) {
  if (feature.find('/') != std::string_view::npos) return fmt::format("ext/{}.rb", feature);
  return fmt::format("ext/{0}/{0}.rb", feature);
}

void load_builtin_feature(Symbol name) {
  if (Definer* entry = native_features.find(name); entry != nullptr && *entry != nullptr)
    std::exchange(*entry, nullptr)();
  load_embedded(embedded_path(name_of(name)));
}

bool is_readable_file(const std::string& path) {
  struct stat status = {};
  constexpr mode_t kByAll = S_IRUSR | S_IRGRP | S_IROTH;
  if (packed::stat(path.c_str(), &status) != 0 || S_ISDIR(status.st_mode)) return false;
  return (status.st_mode & kByAll) == kByAll || packed::access(path.c_str(), R_OK) == 0;
}

bool is_loadable(String& path) { return is_readable_file(std::string(path.view())); }

Value first_folder_with(Array& folders, String& file) {
  std::string path;
  for (const Value folder : folders.values()) {
    path.assign(folder.as<String>().view()).append("/").append(file.view());
    if (is_readable_file(path)) return folder;
  }
  return Value::nil();
}

// How far two lists have the very same objects. Nearly always the shorter is the start of the longer.
long count_same_elements(Array& first, Array& second) {
  const size_t count = std::min(first.size(), second.size());
  const Values left = first.values().first(count);
  const Values right = second.values().first(count);
  if (count == 0 || std::memcmp(left.data(), right.data(), left.size_bytes()) == 0) return std::ssize(left);
  return std::ranges::mismatch(left, right).in1 - left.begin();
}

bool is_pipe(const std::string& path) {
  struct stat status = {};
  return packed::stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode);
}

// Through File, which lets other threads run while it waits.
std::string read_pipe(String& path) { return std::string(to_string(call(classes.File, "binread"_sym, path)).view()); }

// `wrapper` is a module or nil.
Value load_file(String& name, Value wrapper, Value self) {
  stack::CompileOptions options;
  options.path = name.view();
  const std::optional<std::string> source = is_pipe(options.path) ? read_pipe(name) : read_source_file(options.path);
  if (!source) raise_error(classes.LoadError, "{} -- {}", std::strerror(errno), options.path);
  Script& script = compile_script(*source, options);
  script.required = true;
  script.absolute_path = real_path(options.path);
  announce_script(script, Value::nil());
  auto& top = make_internal<Scope>(*classes.Object, nullptr);
  return run_file(script, wrapper.is_nil() ? top : make_internal<Scope>(wrapper.as<Module>(), &top), self);
}

// The file that the calling code is in; nil for an eval that was given none.
String* calling_file() {
  const Code* code = caller_activation().code;
  if (code == nullptr || code->script().is_unnamed) return nullptr;
  const Script& script = code->script();
  return &String::make(script.absolute_path.empty() ? script.path : script.absolute_path);
}

// The fibers of a scheduler take turns at a file, as threads do.
Value current_loader() { return current_fiber_scheduler().is_nil() ? current_thread_object() : current_fiber(); }

// Whether the loader cannot go on while the running fiber waits for it.
bool is_loading_here(Value loader) {
  auto* fiber = loader.try_as<Fiber>();
  if (fiber == nullptr) return loader == current_thread_object();
  return fiber == running_fiber || (fiber->thread == &current_thread() && current_fiber_scheduler().is_nil());
}

void load_for_autoload(Value feature) {
  if (feature.is_symbol()) {
    load_embedded(name_of(feature.as_symbol()));
  } else {
    call(main_object(), "require"_sym, feature);
  }
}

}  // namespace

bool is_builtin_feature(std::string_view name) {
  return native_features.find(find_symbol(name, EncodingId::Binary)) != nullptr ||
         std::ranges::count(embedded_files(), embedded_path(name), &EmbeddedFile::path) != 0;
}

void define_feature(const char* name, void (*define)()) { native_features[intern(name)] = define; }

void define_features() {
  autoload_hooks = {
      load_for_autoload,
      [](Value feature) { return call(internal_module("Features"_sym), "pending?"_sym, feature).truthy(); },
      current_loader,
  };
  define_primitive("current_loader", current_loader);
  define_primitive("loading_here?", is_loading_here);
  define_primitive("autoload_embedded", [](Module& outer, Symbol constant, String& path) {
    autoload_embedded(outer, name_of(constant), path.view());
  });
  define_primitive("load_embedded", [](String& path) { return load_embedded(path.view()); });
  define_primitive("builtin_feature?", [](String& name) { return is_builtin_feature(name.view()); });
  define_primitive("load_builtin_feature", load_builtin_feature);
  define_primitive("loadable?", is_loadable);
  define_primitive("first_folder_with", first_folder_with);
  define_primitive("count_same_elements", count_same_elements);
  define_primitive("load_file", load_file);
  define_primitive("calling_file", calling_file);
  define_primitive("real_path", [](String& path) { return real_path(std::string(path.view())); });
  define_primitive("main_object", main_object);
}

}  // namespace rvm
