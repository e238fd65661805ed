#include "runtime/core/encoding/string_lock.h"

#include <unordered_map>

namespace rvm {
namespace {

struct Lock {
  long count = 0;
  bool was_chilled = false;
};

std::unordered_map<String*, Lock>& locks() {
  static auto* const table = [] {
    // A fiber that is never resumed takes its locks with it.
    heap::add_weak_cleaner([] { std::erase_if(locks(), [](auto& entry) { return !heap::is_marked(entry.first); }); });
    return new std::unordered_map<String*, Lock>;
  }();
  return *table;
}

}  // namespace

void lock_string(String& string) {
  Lock& lock = locks()[&string];
  if (lock.count++ == 0) lock.was_chilled = string.chilled();
  string.set_chilled(true);
}

void unlock_string(String& string) {
  const auto entry = locks().find(&string);
  if (entry == locks().end() || --entry->second.count > 0) return;
  string.set_chilled(entry->second.was_chilled);
  locks().erase(entry);
}

bool is_string_locked(String& string) { return string.chilled() && !locks().empty() && locks().contains(&string); }

}  // namespace rvm
