// Etc: the user and group databases, and the system's configuration.
#include <grp.h>
#include <pwd.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "runtime/core/io/named_constants.h"
#include "runtime/core/io/system.h"
#include "runtime/object/hash.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

// The fields of Etc::Passwd.
Array* fields_of(const passwd* user) {
  if (user == nullptr) return nullptr;
  return &Array::of(make_external_string(user->pw_name), make_external_string(user->pw_passwd),
                    Value::fixnum(user->pw_uid), Value::fixnum(user->pw_gid), make_external_string(user->pw_gecos),
                    make_external_string(user->pw_dir), make_external_string(user->pw_shell));
}

// The fields of Etc::Group.
Array* fields_of(const group* entry) {
  if (entry == nullptr) return nullptr;
  Array& members = Array::make();
  for (char** name = entry->gr_mem; *name != nullptr; ++name) members.push(make_external_string(*name));
  return &Array::of(make_external_string(entry->gr_name), make_external_string(entry->gr_passwd),
                    Value::fixnum(entry->gr_gid), members);
}

// Without an error, -1 means that there is no limit.
template <class Query>
std::optional<long> limit(const char* operation, const Query& query) {
  errno = 0;
  const long result = query();
  if (result == -1 && errno != 0) raise_errno(errno, operation);
  return result == -1 ? std::nullopt : std::optional(result);
}

String* configuration_text(int name) {
  errno = 0;
  std::string text(confstr(name, nullptr, 0), '\0');
  if (text.empty() && errno != 0) raise_errno(errno, "confstr");
  confstr(name, text.data(), text.size());
  return text.empty() ? nullptr : &String::make(text.c_str(), EncodingId::Binary);
}

Hash& system_names() {
  utsname names{};
  check_call(uname(&names), "uname");
  Hash& result = Hash::make();
  result.store("sysname"_sym, make_external_string(names.sysname));
  result.store("nodename"_sym, make_external_string(names.nodename));
  result.store("release"_sym, make_external_string(names.release));
  result.store("version"_sym, make_external_string(names.version));
  result.store("machine"_sym, make_external_string(names.machine));
  return result;
}

long usable_processors() {
  cpu_set_t usable;
  return sched_getaffinity(0, sizeof usable, &usable) == 0 ? CPU_COUNT(&usable) : sysconf(_SC_NPROCESSORS_ONLN);
}

String* login_name() {
  const char* name = getlogin();
  if (name == nullptr) name = getenv("USER");
  return name != nullptr ? &make_external_string(name) : nullptr;
}

#define VARIABLE(name) {#name, _##name},
constexpr NamedConstant kVariables[] = {
#include "runtime/ext/etc/variables.def"
};
#undef VARIABLE

}  // namespace

void define_etc() {
  ClassBuilder etc(define_module(*classes.Object, "Etc"));
  define_constants(etc, kVariables);
  etc.module_function("sysconf", [](int name) { return limit("sysconf", [&] { return sysconf(name); }); });
  etc.module_function("confstr", configuration_text);
  etc.module_function("uname", system_names);
  etc.module_function("nprocessors", usable_processors);
  etc.module_function("getlogin", login_name);
  etc.module_function("setpwent", [] { setpwent(); });
  etc.module_function("endpwent", [] { endpwent(); });
  etc.module_function("setgrent", [] { setgrent(); });
  etc.module_function("endgrent", [] { endgrent(); });
  ClassBuilder(classes.IO).method("pathconf", [](IO& self, int name) {
    return limit("fpathconf", [&] { return fpathconf(self.open_descriptor(), name); });
  });
  define_primitive("user_with_id", [](long id) { return fields_of(getpwuid(id)); });
  define_primitive("user_named", [](String& name) { return fields_of(getpwnam(Path(name))); });
  define_primitive("next_user", [] { return fields_of(getpwent()); });
  define_primitive("group_with_id", [](long id) { return fields_of(getgrgid(id)); });
  define_primitive("group_named", [](String& name) { return fields_of(getgrnam(Path(name))); });
  define_primitive("next_group", [] { return fields_of(getgrent()); });
}

}  // namespace rvm
