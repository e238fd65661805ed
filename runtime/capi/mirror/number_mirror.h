// The mirror of a Rational or a Complex has its two parts where CRuby has them.
//
// No header shows that layout, but numeric gems repeat it, and some make such numbers by filling in a blank one.
#pragma once

#include "runtime/capi/mirror/mirror.h"

namespace rvm::capi {

class NumberMirror : public Mirror {
 public:
  static constexpr bool kHasBarriers = false;

  using Mirror::Mirror;
  static VALUE make_blank(Type type);  // It takes the parts that C has written by the time it first comes to rvm.
  void trace(Tracer& tracer) const;

  void refresh();
  void adopt();

 private:
  VALUE parts_[2] = {};
};

}  // namespace rvm::capi
