// The system calls on directories, and on the environment.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "runtime/core/system/system.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

struct DirectoryStream : Native {
  static constexpr bool kHasBarriers = true;

  DIR* get() const {
    if (!handle) raise_error(classes.IOError, "closed directory");
    return handle.get();
  }

  std::unique_ptr<DIR, int (*)(DIR*)> handle{nullptr, closedir};
};

DirectoryStream& adopt(DIR* handle) {
  auto& stream = make<DirectoryStream>(*classes.Object);
  stream.handle.reset(handle);
  return stream;
}

DirectoryStream& open_directory(Value name) {
  const Path path(name);
  const long descriptor = with_descriptors([&] { return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC); });
  return adopt(fdopendir(static_cast<int>(check_call(descriptor, "dir_initialize", path))));
}

DirectoryStream& open_descriptor(int descriptor) {
  DIR* handle = fdopendir(descriptor);
  if (handle == nullptr) raise_errno(errno, "fdopendir");
  return adopt(handle);
}

String* next_entry(DirectoryStream& stream) {
  const dirent* entry = readdir(stream.get());
  return entry != nullptr ? &make_external_string(entry->d_name) : nullptr;
}

// [name, whether it is itself a directory] for each entry; none if the directory cannot be read.
Array& typed_entries(Value name) {
  Array& entries = Array::make();
  const std::unique_ptr<DIR, int (*)(DIR*)> handle(opendir(Path(name)), closedir);
  while (const dirent* entry = handle ? readdir(handle.get()) : nullptr) {
    struct stat status {};
    if (entry->d_type == DT_UNKNOWN) fstatat(dirfd(handle.get()), entry->d_name, &status, AT_SYMLINK_NOFOLLOW);
    entries.push(Array::of(String::make(entry->d_name, EncodingId::Binary),
                           Value::boolean(entry->d_type == DT_DIR || S_ISDIR(status.st_mode))));
  }
  return entries;
}

long on_path(int (*function)(const char*), const char* operation, Value name) {
  const Path path(name);
  return check_call(function(path), operation, path);
}

std::string environment_text(String& text, const char* role) {
  if (!is_ascii_compatible(text.encoding())) {
    raise_error(classes.ArgumentError, "bad environment variable {}: ASCII incompatible encoding: {}", role,
                encoding_name(text.encoding()));
  }
  if (text.view().find('\0') != std::string_view::npos) {
    raise_error(classes.ArgumentError, "bad environment variable {}: contains null byte", role);
  }
  return std::string(text.view());
}

void set_variable(String& given_name, Value value) {
  const std::string name = environment_text(given_name, "name");
  const int result = value.is_nil() ? unsetenv(name.c_str())
                                    : setenv(name.c_str(), environment_text(to_string(value), "value").c_str(), 1);
  if (result < 0 && !value.is_nil()) raise_errno(errno, fmt::format("setenv({})", name));
  if (name == "TZ") tzset();
}

void define_environment() {
  define_primitive("get_variable", [](String& name) {
    const char* value = getenv(environment_text(name, "name").c_str());
    return value != nullptr ? &String::make(value, locale_encoding()) : nullptr;
  });
  define_primitive("set_variable", set_variable);
  define_primitive("variable_names", []() -> Array& {
    Array& names = Array::make();
    for (char** entry = environ; *entry != nullptr; ++entry) {
      const std::string_view text = *entry;
      if (text.find('=') != std::string_view::npos) {
        names.push(String::make(text.substr(0, text.find('=')), locale_encoding()));
      }
    }
    return names;
  });
}

}  // namespace

void define_directory_calls() {
  define_environment();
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
  define_primitive("typed_directory_entries", typed_entries);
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
