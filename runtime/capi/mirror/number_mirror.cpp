#include "runtime/capi/mirror/number_mirror.h"

#include "runtime/core/numeric/complex.h"

namespace rvm::capi {

VALUE NumberMirror::make_blank(Type type) {
  const Value one = Value::fixnum(1);
  const VALUE number = type == Type::Rational ? make_reduced_rational(one, one) : make_complex(one, one);
  refresh_mirrors();
  at(number).known_flags = 0;
  return number;
}

void NumberMirror::trace(Tracer& tracer) const {
  Mirror::trace(tracer);
  for (const VALUE part : parts_) mark(tracer, part);
}

void NumberMirror::refresh() {
  for (size_t index = 0; index < std::size(parts_); ++index) parts_[index] = object.as<Object>().inline_slots()[index];
}

void NumberMirror::adopt() {
  auto& number = object.as<Object>();
  for (size_t index = 0; index < std::size(parts_); ++index)
    number.write_barrier(number.inline_slots()[index] = parts_[index].get());
}

}  // namespace rvm::capi
