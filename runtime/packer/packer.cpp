// The packer's primitives.
#include "runtime/packer/packer.h"

#include <link.h>
#include <sys/auxv.h>

#include "jit/manager/code_store.h"
#include "jit/manager/fault.h"
#include "runtime/capi/loader/elf_imports.h"
#include "runtime/core/boot.h"
#include "runtime/core/library.h"
#include "runtime/core/regexp/pattern/unicode_tables.h"
#include "runtime/object/hash.h"
#include "runtime/packed/archive.h"
#include "runtime/packer/references.h"
#include "runtime/packer/writer.h"

namespace rvm::packer {
namespace {

Array& as_array(const std::vector<std::string>& texts) {
  Array& list = Array::make();
  for (const std::string& text : texts) list.push(String::make(text));
  return list;
}

// Nil if it is no shared object for this machine.
Array* needed_libraries(String& path) {
  std::optional<capi::Imports> imports = capi::read_imports(std::string(path.view()));
  if (!imports || imports->is_cut_short) return nullptr;
  std::erase_if(imports->libraries, capi::is_libruby);
  return &as_array(imports->libraries);
}

std::string dynamic_loader() {
  Dl_info loader = {};
  dladdr(reinterpret_cast<void*>(getauxval(AT_BASE)), &loader);
  return loader.dli_fname ?: "";
}

// The paths of those that rvm opens when it needs them, by their names.
Hash& late_libraries() {
  Dl_info library = {};
  dladdr(pattern::unicode_tables(), &library);
  Hash& paths = Hash::make();
  paths.insert(String::make(pattern::kUnicodeLibrary), String::make(library.dli_fname));
  return paths;
}

// The paths of the store's entries, or a String that says why it cannot be used.
Value shippable_entries(String& folder) {
  try {
    const auto store = jit::CodeStore::open(std::string(folder.view()), 0, jit::CodeStore::Creation::None);
    return store ? as_array(store->paths_to_ship()) : Array::make();
  } catch (const jit::Fault& fault) {
    return String::make(fault.what());
  }
}

// An entry is [name, contents, is_executable].
String& assemble(String& runtime, Array& preloads, Array& entries, bool has_extensions) {
  if (preloads.values().size() > most_preloads()) raise_error(classes.RuntimeError, "rvm needs too many libraries");
  Parts parts = {runtime.view(), {}, {}, has_extensions};
  for (const Value library : preloads.values()) parts.preloads.push_back(library.as<String>().view());
  for (const Value row : entries.values()) {
    const auto& entry = row.as<Array>();
    parts.entries[std::string(entry[0].as<String>().view())] = {entry[1].as<String>().view(), entry[2].truthy()};
  }
  return String::make(write_executable(parts), EncodingId::Binary);
}

Array& entry_names() {
  return Array::of(String::make(packed::kRoot), String::make(packed::kCommandEntry),
                   String::make(packed::kManifestEntry), String::make(packed::kLibraryPrefix),
                   String::make(packed::kStoreEntryPrefix));
}

void define_primitives() {
  define_primitive("packed_names", entry_names);
  define_primitive("needed_libraries", needed_libraries);
  define_primitive("dynamic_loader", dynamic_loader);
  define_primitive("late_libraries", late_libraries);
  define_primitive("shippable_entries", shippable_entries);
  define_primitive("assemble_executable", assemble);
  define_primitive("find_references", [](String& path, String& source) {
    return find_references(std::string(path.view()), source.view());
  });
}

}  // namespace

void pack(const Request& request) {
  define_primitives();
  load_embedded("packer/packer.rb");
  Hash& fields = Hash::make();
  fields.insert("output"_sym, String::make(request.output));
  fields.insert("script"_sym, String::make(request.script));
  fields.insert("arguments"_sym, as_array(request.arguments));
  fields.insert("includes"_sym, as_array(request.includes));
  fields.insert("load_paths"_sym, as_array(request.load_paths));
  fields.insert("libraries"_sym, as_array(request.libraries));
  fields.insert("settings"_sym, as_array(request.settings));
  fields.insert("trains"_sym, Value::boolean(request.jit.enabled && request.jit.trains));
  const bool has_store = request.jit.enabled && !request.jit.store_folder.empty();
  fields.insert("store"_sym, has_store ? Value(String::make(request.jit.store_folder)) : Value::nil());
  call(internal_module("Packer"_sym), "run"_sym, fields);
}

}  // namespace rvm::packer
