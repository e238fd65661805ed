// A thread's name and priority, and what is done when one fails.
#include <algorithm>

#include "runtime/core/concurrency/thread.h"
#include "runtime/core/encoding/encoding.h"
#include "runtime/interp/native.h"

namespace rvm {
namespace {

Value set_name(Thread& self, Value given) {
  String* name = given.is_nil() ? nullptr : &to_string(given).copy();
  if (name != nullptr) {
    if (!is_ascii_compatible(name->encoding())) {
      raise_error(classes.ArgumentError, "ASCII incompatible encoding ({})", encoding_name(name->encoding()));
    }
    if (name->view().find('\0') != std::string_view::npos)
      raise_error(classes.ArgumentError, "string contains null byte");
    freeze(*name);
  }
  self.name.set(self, Value::or_nil(name));
  return given;
}

int set_priority(Thread& self, int priority) {
  constexpr int kHighest = 3;
  return self.priority = static_cast<int8_t>(std::clamp(priority, -kHighest, kHighest));
}

template <bool ThreadSettings::*kSetting>
void define_shared_setting(ClassBuilder& thread, const char* name) {
  thread.singleton_function(name, [] { return thread_settings.*kSetting; });
  const char* setter = name_of(intern(fmt::format("{}=", name))).data();
  thread.singleton_function(setter, [](bool wanted) { return thread_settings.*kSetting = wanted; });
}

}  // namespace

ThreadSettings thread_settings;

void define_thread_settings() {
  ClassBuilder thread(classes.Thread);
  define_shared_setting<&ThreadSettings::reports_failure>(thread, "report_on_exception");
  define_shared_setting<&ThreadSettings::aborts_on_failure>(thread, "abort_on_exception");
  define_shared_setting<&ThreadSettings::ignores_deadlock>(thread, "ignore_deadlock");
  thread.method("report_on_exception", [](Thread& self) { return self.reports_failure; });
  thread.method("report_on_exception=", [](Thread& self, bool wanted) { return self.reports_failure = wanted; });
  thread.method("abort_on_exception", [](Thread& self) { return self.aborts_on_failure; });
  thread.method("abort_on_exception=", [](Thread& self, bool wanted) { return self.aborts_on_failure = wanted; });
  thread.method("name", [](Thread& self) { return self.name.get(); });
  thread.method("name=", set_name);
  thread.method("priority", [](Thread& self) { return self.priority; });
  thread.method("priority=", set_priority);
  define_primitive("thread_name", [](Thread& self) { return self.name.get(); });
}

}  // namespace rvm
