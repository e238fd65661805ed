// Keeping the program from changing a String while native code has plans for its bytes.
#pragma once

#include "runtime/object/string.h"

namespace rvm {

// A locked String counts as chilled, so that every write takes the slow path, which refuses it.
void lock_string(String& string);
void unlock_string(String& string);
bool is_string_locked(String& string);

class StringLock {
 public:
  explicit StringLock(String* string) : string_(string) {
    if (string_ != nullptr) lock_string(*string_);
  }
  StringLock(const StringLock&) = delete;
  ~StringLock() {
    if (string_ != nullptr) unlock_string(*string_);
  }

 private:
  String* string_;
};

}  // namespace rvm
