// The mirror of a String points at its real bytes, which end in a NUL and stay put until the String changes.
#pragma once

#include "runtime/capi/mirror/mirror.h"
#include "runtime/object/string.h"

namespace rvm::capi {

class StringMirror : public Mirror {
 public:
  explicit StringMirror(String& string) : Mirror(string, Type::String) {}
  static StringMirror& make(String& string);  // Attached and fresh.
  void trace(Tracer& tracer) const { tracer.mark({{object, terminated_copy_}}); }

  String& string() const { return object.as<String>(); }
  void refresh();
  void present();  // Each time that the String goes to C.
  void publish_text_flags();
  void adopt(uintptr_t changed_flags);

  CString fields = {};

 private:
  void point_at_copy(int terminator);

  Value terminated_copy_;
};

}  // namespace rvm::capi
