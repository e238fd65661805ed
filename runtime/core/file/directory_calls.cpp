// The native half of Dir.
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/file/file_area.h"
#include "runtime/core/file/file_names.h"
#include "runtime/core/io/open_mode.h"
#include "runtime/core/io/system.h"
#include "runtime/object/module.h"
#include "runtime/packed/folder.h"
#include "runtime/packed/listing.h"

namespace rvm {
namespace {

constexpr size_t kLibraryBufferSize = 32768;

struct Directory : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "dir";

  void trace(Tracer& tracer) const { tracer.mark(path); }
  packed::Listing& get() {
    if (!listing.is_open()) raise_error(classes.IOError, "closed directory");
    return listing;
  }

  packed::Listing listing;
  std::optional<EncodingId> encoding;
  Field path;
};

Directory& adopt(Directory& directory, int descriptor) {
  check_call(directory.listing.adopt(descriptor), "fdopendir");
  heap::note_external_growth(kLibraryBufferSize);
  return directory;
}

Directory& open_directory(Directory& directory, Value given, Keywords options) {
  options.allow_only({"encoding"_sym});
  String& name = to_path(given).copy();
  const Path path(name);
  const Value encoding = option(options, "encoding"_sym);
  directory.encoding = encoding.is_nil() ? std::nullopt : std::optional(to_encoding(encoding));
  directory.path.set(directory, name);
  check_call(with_descriptors([&] { return directory.listing.open(path); }), "dir_initialize", path);
  heap::note_external_growth(kLibraryBufferSize);
  return directory;
}

String* next_entry(Directory& stream, bool with_dots) {
  while (const auto entry = stream.get().next()) {
    const std::string_view text = entry->name;
    if (!with_dots && (text == "." || text == "..")) continue;
    String& name = stream.encoding ? String::make(text, *stream.encoding) : make_external_string(text);
    const std::optional<EncodingId> internal = default_internal_encoding();
    String* converted = internal ? try_transcode(name, *internal) : nullptr;
    return converted != nullptr ? converted : &name;
  }
  return nullptr;
}

Array& remaining_entries(Directory& stream, bool with_dots) {
  Array& names = Array::make();
  while (String* name = next_entry(stream, with_dots)) names.push(name);
  return names;
}

template <bool kWithDots>
Array& entries_of(Value name, Keywords options) {
  Directory& stream = open_directory(make_internal<Directory>(), name, options);
  Array& names = remaining_entries(stream, kWithDots);
  stream.listing.close();
  return names;
}

bool is_empty_directory(Value name) {
  const Path path(name);
  packed::Listing listing;
  const int result = listing.open(path);
  if (result < 0 && errno == ENOTDIR) return false;
  check_call(result, "rb_dir_s_empty_p", path);
  while (const auto entry = listing.next()) {
    if (entry->name != "." && entry->name != "..") return false;
  }
  return true;
}

long on_path(int (*function)(const char*), const char* operation, Value name) {
  const Path path(name);
  return check_call(function(path), operation, path);
}

int remove_directory(const char* path) { return packed::is_changeable(path) ? rmdir(path) : -1; }

Directory& seek(Directory& self, long position) {
  self.get().seek(position);
  return self;
}

Directory& rewind(Directory& self) {
  self.get().rewind();
  return self;
}

String& describe(Directory& self) {
  if (self.path.get().is_nil()) return default_to_s(self);
  String& text = String::make(fmt::format("#<{}:", class_name_of(self)));
  append_string(text, self.path.get().as<String>());
  text.append(">");
  return text;
}

void define_class_methods(ClassBuilder& dir) {
  dir.singleton().method(
      "for_fd", [](Module& klass, int descriptor) -> Directory& { return adopt(make<Directory>(klass), descriptor); });
  dir.singleton_function("entries", entries_of<true>);
  dir.singleton_function("children", entries_of<false>);
  dir.singleton_function("empty?", is_empty_directory);
  dir.singleton_function("pwd", []() -> String& { return make_external_string(current_directory()); });
  dir.singleton().alias("getwd", "pwd");
  dir.singleton_function("chroot", [](Value name) { return on_path(chroot, "dir_s_chroot", name); });
  dir.singleton_function("mkdir", [](Value name, std::optional<int> mode) {
    const Path path(name);
    return check_call(packed::is_changeable(path) ? mkdir(path, mode.value_or(0777)) : -1, "dir_s_mkdir", path);
  });
  dir.singleton_function("rmdir", [](Value name) { return on_path(remove_directory, "dir_s_rmdir", name); });
  dir.singleton().alias("delete", "rmdir");
  dir.singleton().alias("unlink", "rmdir");
}

void define_methods(Module& klass) {
  ClassBuilder dir(klass);
  define_class_methods(dir);
  dir.allocator([](Module& target) { return Value(make<Directory>(target)); });
  dir.private_method("initialize", open_directory);
  dir.method("path",
             [](Directory& self) { return self.path.get().is_nil() ? nullptr : &self.path.get().as<String>().copy(); });
  dir.alias("to_path", "path");
  dir.method("inspect", describe);
  dir.method("fileno", [](Directory& self) { return check_call(self.get().descriptor(), "dirfd"); });
  dir.method("read", [](Directory& self) { return next_entry(self, true); });
  dir.method("children", [](Directory& self) -> Array& { return remaining_entries(rewind(self), false); });
  dir.method("tell", [](Directory& self) { return self.get().position(); });
  dir.alias("pos", "tell");
  dir.method("seek", seek);
  dir.method("pos=", [](Directory& self, long position) { return seek(self, position), position; });
  dir.method("rewind", rewind);
  dir.method("close", [](Directory& self) { check_call(self.listing.close(), "closedir"); });
}

}  // namespace

void define_directory_calls() {
  define_primitive("define_directory", define_methods);
  define_primitive("directory_next", next_entry);
  define_primitive("directory_rewind", rewind);
  define_primitive("change_directory", [](Value name) { return on_path(packed::chdir, "chdir_path", name); });
  define_primitive("change_directory_to_descriptor",
                   [](int descriptor) { return check_call(packed::fchdir(descriptor), "fchdir"); });
}

}  // namespace rvm
