// Defines a String method and its `!` form, which changes the receiver and gives nil if there was nothing to change.
#pragma once

#include "runtime/core/encoding/text.h"

namespace rvm {

inline const char* with_bang(const char* name) { return name_of(intern(fmt::format("{}!", name))).data(); }

// `kPart` gives the part of the String to keep.
template <auto kPart, class... Parameters>
void define_narrowing(ClassBuilder& string, const char* name) {
  string.method(
      name, [](String& self, Parameters... arguments) -> String& { return substring(self, kPart(self, arguments...)); },
      Effects::Pure);
  string.method(
      with_bang(name),
      [](String& self, Parameters... arguments) -> String* {
        check_writable(self);
        const Span part = kPart(self, arguments...);
        check_not_frozen(self);  // Converting an argument may have frozen it.
        if (part.count == self.byte_count()) return nullptr;
        narrow_string(self, part);
        return &self;
      },
      Effects::WritesReceiver);
}

// `kChanged` gives a new String, or null if the receiver is to stay as it is.
template <auto kChanged, class... Parameters>
void define_rewriting(ClassBuilder& string, const char* name) {
  string.method(
      name,
      [](String& self, Parameters... arguments) -> String& {
        String* changed = kChanged(self, arguments...);
        return changed != nullptr ? *changed : self.copy();
      },
      Effects::Pure);
  string.method(
      with_bang(name),
      [](String& self, Parameters... arguments) -> String* {
        check_writable(self);
        String* changed = kChanged(self, arguments...);
        check_not_frozen(self);
        if (changed == nullptr) return nullptr;
        self.replace(*changed);
        return &self;
      },
      Effects::WritesReceiver);
}

}  // namespace rvm
