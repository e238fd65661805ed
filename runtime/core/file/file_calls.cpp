// The system calls on files.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <memory>

#include "runtime/core/file/file_area.h"
#include "runtime/core/io/background.h"
#include "runtime/core/io/system.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/jit_interface.h"
#include "runtime/object/module.h"
#include "runtime/packed/folder.h"

namespace rvm {
namespace {

constexpr double kRetrySeconds = 0.005;

template <class Call>
size_t for_each_path(Values names, const Call& apply) {
  for (const Value name : names) {
    const Path path(name);
    check_call(packed::is_changeable(path) ? apply(path) : -1, "apply2files", path);
  }
  return names.size();
}

unsigned to_owner(Value id) { return id.is_nil() ? -1 : static_cast<unsigned>(to_long(id)); }

mode_t to_mode(Value mode) {
  const long number = to_long(mode);
  if (number > UINT_MAX || number < INT_MIN) {
    raise_error(classes.RangeError, "integer {} too big to convert to 'unsigned int'", number);
  }
  return static_cast<mode_t>(number);
}

timespec to_timespec(Value time) {
  if (time.is_nil()) return {0, UTIME_NOW};
  if (!is_kind_of(time, *classes.Time)) time = call(*classes.Time, "at"_sym, time);
  return {to_long(call(time, "to_i"_sym)), to_long(call(time, "nsec"_sym))};
}

template <int kFlags>
size_t set_times(Value accessed, Value modified, Values names) {
  const timespec times[] = {to_timespec(accessed), to_timespec(modified)};
  return for_each_path(names, [&](const Path& path) { return utimensat(AT_FDCWD, path, times, kFlags); });
}

template <int kFlags>
size_t set_owner(Value user, Value group, Values names) {
  const unsigned ids[] = {to_owner(user), to_owner(group)};
  return for_each_path(names, [&](const Path& path) { return fchownat(AT_FDCWD, path, ids[0], ids[1], kFlags); });
}

template <int kFlags>
size_t set_mode(Value mode, Values names) {
  const mode_t bits = to_mode(mode);
  return for_each_path(names, [&](const Path& path) { return fchmodat(AT_FDCWD, path, bits, kFlags); });
}

int on_two_paths(int (*function)(const char*, const char*), const char* operation, Value first, Value second) {
  const Path from(first);
  const Path to(second);
  const bool is_from_text = function == symlink;
  if ((is_from_text || packed::is_changeable(from)) && packed::is_changeable(to) && function(from, to) == 0) return 0;
  const int error = errno;
  raise_path_error(error, operation, fmt::format("({}, {})", from.text(), to.text()), from.encoding());
}

String& read_link(Value name) {
  const Path path(name);
  char target[PATH_MAX];
  return make_external_string(
      {target, static_cast<size_t>(check_call(packed::readlink(path, target, sizeof target), "rb_readlink", path))});
}

long set_umask(std::optional<int> mask) {
  const mode_t previous = umask(mask.value_or(0));
  if (!mask) umask(previous);
  return previous;
}

Value lock(IO& self, int operation) {
  note_visible_lifetime();
  self.flush();
  while (flock(self.open_descriptor(), operation | LOCK_NB) < 0) {
    if (errno != EWOULDBLOCK && errno != EINTR) self.fail(errno, "rb_file_flock");
    if ((operation & LOCK_NB) != 0) return Value::boolean(false);
    sleep_for(kRetrySeconds);
  }
  return Value::fixnum(0);
}

long truncate_open_file(IO& self, long size) {
  self.for_writing().flush();
  if (ftruncate(self.open_descriptor(), size) < 0) self.fail(errno, "rb_file_truncate");
  return 0;
}

void define_constants() {
  ClassBuilder constants(get_constant(*classes.File, "Constants"_sym).as<Module>());
  const std::pair<const char*, int> flags[] = {
      {"RDONLY", O_RDONLY}, {"WRONLY", O_WRONLY},   {"RDWR", O_RDWR},         {"APPEND", O_APPEND},
      {"CREAT", O_CREAT},   {"EXCL", O_EXCL},       {"TRUNC", O_TRUNC},       {"NOCTTY", O_NOCTTY},
      {"SYNC", O_SYNC},     {"DSYNC", O_DSYNC},     {"NONBLOCK", O_NONBLOCK}, {"RSYNC", O_RSYNC},
      {"DIRECT", O_DIRECT}, {"TMPFILE", O_TMPFILE}, {"NOATIME", O_NOATIME},   {"NOFOLLOW", O_NOFOLLOW},
      {"BINARY", 0},        {"SHARE_DELETE", 0},    {"LOCK_SH", LOCK_SH},     {"LOCK_EX", LOCK_EX},
      {"LOCK_UN", LOCK_UN}, {"LOCK_NB", LOCK_NB}};
  for (const auto& [name, number] : flags) constants.constant(name, Value::fixnum(number));
}

}  // namespace

void define_file_calls() {
  define_constants();
  ClassBuilder file(classes.File);
  file.singleton_function(
      "unlink", [](Values names) { return for_each_path(names, [](const Path& path) { return unlink(path); }); });
  file.singleton().alias("delete", "unlink");
  file.singleton_function("chmod", set_mode<0>);
  file.singleton_function("lchmod", set_mode<AT_SYMLINK_NOFOLLOW>);
  file.singleton_function("chown", set_owner<0>);
  file.singleton_function("lchown", set_owner<AT_SYMLINK_NOFOLLOW>);
  file.singleton_function("utime", set_times<0>);
  file.singleton_function("lutime", set_times<AT_SYMLINK_NOFOLLOW>);
  file.singleton_function("rename",
                          [](Value from, Value to) { return on_two_paths(rename, "rb_file_s_rename", from, to); });
  file.singleton_function("link", [](Value from, Value to) { return on_two_paths(link, "rb_file_s_link", from, to); });
  file.singleton_function("symlink",
                          [](Value from, Value to) { return on_two_paths(symlink, "rb_file_s_symlink", from, to); });
  file.singleton_function("readlink", read_link);
  file.singleton_function("umask", set_umask);
  file.singleton_function("truncate", [](Value name, long size) {
    const Path path(name);
    return check_call(packed::is_changeable(path) ? truncate(path, size) : -1, "rb_file_s_truncate", path);
  });
  file.singleton_function("mkfifo", [](Value name, std::optional<int> mode) {
    const Path path(name);
    return check_call(packed::is_changeable(path) ? mkfifo(path, mode.value_or(0666)) : -1, "rb_file_s_mkfifo", path);
  });
  file.method("flock", lock);
  file.method("truncate", truncate_open_file);
  file.method("chmod", [](IO& self, Value mode) { return check_call(fchmod(self.open_descriptor(), to_mode(mode))); });
  file.method("chown", [](IO& self, Value user, Value group) {
    return check_call(fchown(self.open_descriptor(), to_owner(user), to_owner(group)));
  });
}

}  // namespace rvm
