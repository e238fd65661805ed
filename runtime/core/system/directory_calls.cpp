// The system calls on directories.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "runtime/core/system/system.h"
#include "runtime/core/text/transcoding.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

struct DirectoryStream : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "initialized Dir";

  DIR* get() const {
    if (!handle) raise_error(classes.IOError, "closed directory");
    return handle.get();
  }

  std::unique_ptr<DIR, int (*)(DIR*)> handle{nullptr, closedir};
  std::optional<EncodingId> encoding;
};

DirectoryStream& adopt(DIR* handle) {
  constexpr size_t kLibraryBufferSize = 32768;
  heap::note_external_growth(kLibraryBufferSize);
  auto& stream = make_internal<DirectoryStream>();
  stream.handle.reset(handle);
  return stream;
}

DirectoryStream& open_directory(Value name, Value encoding) {
  const Path path(name);
  const std::optional<EncodingId> chosen = encoding.is_nil() ? std::nullopt : std::optional(to_encoding(encoding));
  const long descriptor = with_descriptors([&] { return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC); });
  DirectoryStream& stream = adopt(fdopendir(static_cast<int>(check_call(descriptor, "dir_initialize", path))));
  stream.encoding = chosen;
  return stream;
}

DirectoryStream& open_descriptor(int descriptor) {
  DIR* handle = fdopendir(descriptor);
  if (handle == nullptr) raise_errno(errno, "fdopendir");
  return adopt(handle);
}

String* next_entry(DirectoryStream& stream, bool with_dots) {
  while (const dirent* entry = readdir(stream.get())) {
    const std::string_view text = entry->d_name;
    if (!with_dots && (text == "." || text == "..")) continue;
    String& name = stream.encoding ? String::make(text, *stream.encoding) : make_external_string(text);
    const std::optional<EncodingId> internal = default_internal_encoding();
    String* converted = internal ? try_transcode(name, *internal) : nullptr;
    return converted != nullptr ? converted : &name;
  }
  return nullptr;
}

Array& remaining_entries(DirectoryStream& stream, bool with_dots) {
  Array& names = Array::make();
  while (String* name = next_entry(stream, with_dots)) names.push(name);
  return names;
}

Array& entries_of(Value name, Value encoding, bool with_dots) {
  DirectoryStream& stream = open_directory(name, encoding);
  Array& names = remaining_entries(stream, with_dots);
  stream.handle.reset();
  return names;
}

bool is_empty_directory(Value name) {
  const Path path(name);
  const std::unique_ptr<DIR, int (*)(DIR*)> handle(opendir(path), closedir);
  if (!handle && errno == ENOTDIR) return false;
  if (!handle) check_call(-1, "rb_dir_s_empty_p", path);
  while (const dirent* entry = readdir(handle.get())) {
    if (const std::string_view text = entry->d_name; text != "." && text != "..") return false;
  }
  return true;
}

long on_path(int (*function)(const char*), const char* operation, Value name) {
  const Path path(name);
  return check_call(function(path), operation, path);
}

}  // namespace

void define_directory_calls() {
  define_primitive("open_directory", open_directory);
  define_primitive("open_directory_descriptor", open_descriptor);
  define_primitive("directory_next", next_entry);
  define_primitive("directory_tell", [](DirectoryStream& stream) { return telldir(stream.get()); });
  define_primitive("directory_seek", [](DirectoryStream& stream, long position) { seekdir(stream.get(), position); });
  define_primitive("directory_rewind", [](DirectoryStream& stream) { rewinddir(stream.get()); });
  define_primitive("directory_descriptor", [](DirectoryStream& stream) { return dirfd(stream.get()); });
  define_primitive("directory_close", [](DirectoryStream& stream) {
    if (stream.handle) check_call(closedir(stream.handle.release()), "closedir");
  });
  define_primitive("directory_remaining", remaining_entries);
  define_primitive("directory_entries", entries_of);
  define_primitive("directory_empty?", is_empty_directory);
  define_primitive("current_directory", []() -> String& { return make_external_string(current_directory()); });
  define_primitive("change_directory", [](Value name) { return on_path(chdir, "dir_chdir0", name); });
  define_primitive("change_directory_to_descriptor",
                   [](int descriptor) { return check_call(fchdir(descriptor), "fchdir"); });
  define_primitive("change_root", [](Value name) { return on_path(chroot, "dir_s_chroot", name); });
  define_primitive("remove_directory", [](Value name) { return on_path(rmdir, "dir_s_rmdir", name); });
  define_primitive("make_directory", [](Value name, int mode) {
    const Path path(name);
    return check_call(mkdir(path, mode), "dir_s_mkdir", path);
  });
}

}  // namespace rvm
