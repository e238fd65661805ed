#include "runtime/core/regexp/pattern/unicode_tables.h"

#include <dlfcn.h>
#include <unistd.h>

#include "runtime/object/builtin_classes.h"
#include "runtime/object/error.h"
#include "runtime/packed/archive.h"

namespace rvm::pattern {
namespace {

void* open_library() {
  const packed::Entry* entry = packed::find_entry(fmt::format("{}{}", packed::kLibraryPrefix, kUnicodeLibrary));
  if (entry == nullptr) return dlopen(kUnicodeLibrary, RTLD_LAZY);
  const int file = packed::descriptor_for(*entry);
  void* library = packed::open_library(file);
  close(file);
  return library;
}

}  // namespace

OnigEncoding unicode_tables() {
  static OnigEncoding tables = nullptr;
  if (tables != nullptr) return tables;
  if (void* library = open_library()) tables = static_cast<OnigEncoding>(dlsym(library, "OnigEncodingUTF8"));
  if (tables == nullptr) raise_error(classes.LoadError, "this pattern needs Oniguruma: {}", dlerror() ?: "");
  return tables;
}

}  // namespace rvm::pattern
