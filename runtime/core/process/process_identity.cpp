// The users and groups that the process runs as, and the title that `ps` shows for it.
#include <grp.h>
#include <pwd.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <vector>

#include "runtime/core/io/system.h"
#include "runtime/core/process/process_area.h"
#include "runtime/interp/constants.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr unsigned kUnchanged = -1;

unsigned to_user(Value user) {
  if (!user.is<String>()) return static_cast<unsigned>(to_long(user));
  const passwd* entry = getpwnam(Path(user));
  if (entry == nullptr) raise_error(classes.ArgumentError, "can't find user for {}", user.as<String>().view());
  return entry->pw_uid;
}

unsigned to_group(Value name) {
  if (!name.is<String>()) return static_cast<unsigned>(to_long(name));
  const group* entry = getgrnam(Path(name));
  if (entry == nullptr) raise_error(classes.ArgumentError, "can't find group for {}", name.as<String>().view());
  return entry->gr_gid;
}

Array& groups() {
  std::vector<gid_t> ids(check_call(getgroups(0, nullptr)));
  ids.resize(check_call(getgroups(static_cast<int>(ids.size()), ids.data())));
  Array& result = Array::make();
  for (const gid_t id : ids) result.push(Value::fixnum(id));
  return result;
}

Array& set_groups(Array& names) {
  const long most = to_long(call(get_constant(*classes.Object, "Process"_sym), "maxgroups"_sym));
  if (names.size() > most) raise_error(classes.ArgumentError, "too many groups, {} max", most);
  std::vector<gid_t> ids;
  for (long index = 0; index < names.size(); ++index) ids.push_back(to_group(names[index]));
  check_call(setgroups(ids.size(), ids.data()));
  return groups();
}

// Overwrites the arguments that the process started with, so a title is no longer than they were.
Value set_title(Value given) {
  static const size_t room =
      std::string(std::istreambuf_iterator(std::ifstream("/proc/self/cmdline").rdbuf()), {}).size();
  const std::string_view title = to_string(given).view();
  if (room == 0) return given;
  std::memset(program_invocation_name, 0, room);
  title.copy(program_invocation_name, room - 1);
  return given;
}

void define_system_calls(ClassBuilder sys) {
  sys.module_function("getuid", [] { return getuid(); });
  sys.module_function("geteuid", [] { return geteuid(); });
  sys.module_function("getgid", [] { return getgid(); });
  sys.module_function("getegid", [] { return getegid(); });
  sys.module_function("setuid", [](Value id) { check_call(setuid(to_user(id))); });
  sys.module_function("setgid", [](Value id) { check_call(setgid(to_group(id))); });
  sys.module_function("seteuid", [](Value id) { check_call(seteuid(to_user(id))); });
  sys.module_function("setegid", [](Value id) { check_call(setegid(to_group(id))); });
  sys.module_function("setreuid",
                      [](Value real, Value effective) { check_call(setreuid(to_user(real), to_user(effective))); });
  sys.module_function("setregid",
                      [](Value real, Value effective) { check_call(setregid(to_group(real), to_group(effective))); });
  sys.module_function("setresuid", [](Value real, Value effective, Value saved) {
    check_call(setresuid(to_user(real), to_user(effective), to_user(saved)));
  });
  sys.module_function("setresgid", [](Value real, Value effective, Value saved) {
    check_call(setresgid(to_group(real), to_group(effective), to_group(saved)));
  });
}

}  // namespace

void define_process_identity() {
  ClassBuilder process(get_constant(*classes.Object, "Process"_sym).as<Module>());
  process.module_function("uid", [] { return getuid(); });
  process.module_function("euid", [] { return geteuid(); });
  process.module_function("gid", [] { return getgid(); });
  process.module_function("egid", [] { return getegid(); });
  process.module_function("uid=", [](Value id) { check_call(setresuid(to_user(id), kUnchanged, kUnchanged)); });
  process.module_function("euid=", [](Value id) { check_call(seteuid(to_user(id))); });
  process.module_function("gid=", [](Value id) { check_call(setresgid(to_group(id), kUnchanged, kUnchanged)); });
  process.module_function("egid=", [](Value id) { check_call(setegid(to_group(id))); });
  process.module_function("groups", groups);
  process.module_function("groups=", set_groups);
  process.module_function("initgroups", [](Value user, Value group) -> Array& {
    check_call(initgroups(Path(user), to_group(group)));
    return groups();
  });
  process.module_function("setproctitle", set_title);
  define_primitive("define_identity_calls", [](Module& sys) { define_system_calls(ClassBuilder(sys)); });
  define_primitive("user_id", to_user);
  define_primitive("group_id", to_group);
}

}  // namespace rvm
