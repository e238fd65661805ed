#include "runtime/capi/mirror/mirror.h"

#include <bit>
#include <cctype>
#include <cmath>
#include <unordered_map>

#include "runtime/capi/mirror/array_mirror.h"
#include "runtime/capi/mirror/file_mirror.h"
#include "runtime/capi/mirror/number_mirror.h"
#include "runtime/capi/mirror/string_mirror.h"
#include "runtime/core/collection/struct.h"
#include "runtime/core/numeric/complex.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/object/hash.h"
#include "runtime/object/mirror_hooks.h"

namespace rvm::capi {
namespace {

constexpr uintptr_t kFlonumZero = 0x8000000000000002;

auto& boxed_floats = *new std::unordered_map<RvmValue, Mirror*>;

// For the objects that are data to CRuby, such as a Time, and whose insides no extension knows.
constexpr CDataType kOpaqueType = {"rvm", nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, 0};

struct OpaqueMirror : Mirror {
  explicit OpaqueMirror(Value object) : Mirror(object, Type::Data) {
    data.words[abi.data_type_word] = reinterpret_cast<uintptr_t>(&kOpaqueType);
    if (abi.typed_data_flag == 0) data.words[1] = 1;
    publish(basic.flags | abi.typed_data_flag);
  }
  CData data = {};
};

struct RegexpMirror : Mirror {
  explicit RegexpMirror(Value object) : Mirror(object, Type::Regexp) {}
  void refresh() {
    if (const String* source = object.as<Regexp>().source) fields = {this, VALUE(*source).bits};
  }
  CRegexp fields = {};
};

// CRuby's floats are immediate from about 1e-77 to 1e77. Zero if this one is not.
uintptr_t to_flonum(double number) {
  const auto bits = std::bit_cast<uint64_t>(number);
  if (bits == 0) return kFlonumZero;
  const uint64_t exponent_start = (bits >> 60) & 7;
  if ((exponent_start != 3 && exponent_start != 4) || bits == uint64_t{3} << 60) return 0;
  return (std::rotl(bits, 3) & ~uint64_t{3}) | 2;
}

double from_flonum(uintptr_t flonum) {
  if (flonum == kFlonumZero) return 0;
  return std::bit_cast<double>(std::rotr((flonum & ~uint64_t{3}) | (2 - (flonum >> 63)), 3));
}

// It is immediate only to rvm, so its mirror stands alone. C may keep infinity and -0.0 without marking them.
VALUE box_float(Value number) {
  Mirror*& box = boxed_floats[number.bits()];
  if (box != nullptr) return box->address();
  box = &make_internal<Mirror>(number, Type::Float);
  box->refresh_class();
  if (number.as_float() == 0 || std::isinf(number.as_float())) heap::pin(box);
  return box->address();
}

VALUE class_for_c(const Shape& shape) {
  static VALUE of_fixed_shapes[RVM_FIXED_SHAPES];  // These classes live for ever.
  if (shape.id >= RVM_FIXED_SHAPES) return mirror_for(*shape.klass);
  VALUE& known = of_fixed_shapes[shape.id];
  return known.bits != 0 ? known : known = mirror_for(*shape.klass);
}

bool has_parts(Type type) { return type == Type::Rational || type == Type::Complex; }

Mirror& make_mirror_of_plain_object(Value object) {
  Module& klass = real_class_of(object);
  if (&klass == classes.Rational) return make_internal<NumberMirror>(object, Type::Rational);
  if (&klass == classes.Complex) return make_internal<NumberMirror>(object, Type::Complex);
  const bool is_struct = shape_of(object).ivar_count != 0 && struct_members(klass) != nullptr;
  return make_internal<Mirror>(object, is_struct ? Type::Struct : Type::Object);
}

Mirror& make_mirror_of_native(Value object) {
  if (object.is<Hash>()) return make_internal<Mirror>(object, Type::Hash);
  if (const auto* module = object.try_as<Module>()) {
    auto& mirror = make_internal<Mirror>(object, module->is_class() ? Type::Class : Type::Module);
    if (module->is_singleton()) mirror.publish(mirror.basic.flags | abi.singleton_flag);
    return mirror;
  }
  if (object.is<IO>()) return make_internal<FileMirror>(object);
  if (object.is<Regexp>()) return make_internal<RegexpMirror>(object);
  if (object.is<MatchData>()) return make_internal<Mirror>(object, Type::Match);
  return make_internal<OpaqueMirror>(object);
}

Mirror& make_mirror(HeapObject& object) {
  switch (object.kind()) {
    case Kind::Array: return make_internal<ArrayMirror>(object);
    case Kind::Float: return make_internal<Mirror>(object, Type::Float);
    case Kind::Bignum: return make_internal<Mirror>(object, Type::Bignum);
    case Kind::Range: return make_internal<Mirror>(object, Type::Struct);
    case Kind::Object: return make_mirror_of_plain_object(object);
    case Kind::Native: return make_mirror_of_native(object);
    default: return make_internal<OpaqueMirror>(object);
  }
}

void refresh(Mirror& mirror) {
  if (mirror.needs_adopting()) mirror.adopt_changes();
  mirror.is_stale = false;
  mirror.refresh_class();
  switch (mirror.kind_of_object) {
    case Type::String: return static_cast<StringMirror&>(mirror).refresh();
    case Type::Array: return static_cast<ArrayMirror&>(mirror).refresh();
    case Type::File: return static_cast<FileMirror&>(mirror).refresh();
    case Type::Regexp: return static_cast<RegexpMirror&>(mirror).refresh();
    case Type::Rational:
    case Type::Complex: return static_cast<NumberMirror&>(mirror).refresh();
    default: return;
  }
}

[[gnu::noinline]] VALUE first_mirror_for(HeapObject& object) {
  if (object.kind() == Kind::String) return StringMirror::make(static_cast<String&>(object)).address();
  if (object.kind() == Kind::Float) {
    if (const uintptr_t flonum = to_flonum(Value(object).as_float())) return VALUE::from_bits(flonum);
  }
  Mirror& mirror = make_mirror(object);
  heap::attach_mirror(object, mirror);
  // Filling it in later keeps nested Arrays, and the classes of classes, from recursing.
  mirror.mark_stale();
  return mirror.address();
}

}  // namespace

Abi abi;
std::vector<Mirror*>& stale_mirrors = *new std::vector<Mirror*>;

void start_mirroring(const Abi& chosen) {
  abi = chosen;
  mirror_hooks.changed = [](HeapObject& object) { Mirror::of(object).mark_stale(); };
  start_mirroring_arrays();
  heap::add_weak_cleaner([] {
    std::erase_if(stale_mirrors, [](Mirror* each) { return !heap::is_marked(each); });
    std::erase_if(boxed_floats, [](const auto& entry) { return !heap::is_marked(entry.second); });
  });
}

ID::ID(Symbol symbol) : bits(symbol ? make_permanent(symbol).id + kFirstName : 0) {
  const std::string_view name = symbol ? name_of(symbol) : "";
  if (name.size() == 1 && name[0] > 0 && name[0] != '_' && std::ispunct(name[0])) bits = name[0];
}

Symbol ID::mark() const {
  static Symbol marks[kFirstName];
  const auto character = static_cast<char>(bits);
  if (!marks[bits] && bits != 0) marks[bits] = intern({&character, 1});
  return marks[bits];
}

void Mirror::mark_stale() {
  if (!std::exchange(is_stale, true)) stale_mirrors.push_back(this);
}

void Mirror::refresh_class() {
  const Shape& shape = shape_of(object);
  basic.klass = is_hidden || shape.klass == nullptr ? 0 : class_for_c(shape).bits;
  publish((basic.flags & ~kFrozenFlag) | (shape.frozen ? kFrozenFlag : 0));
}

void Mirror::adopt_changes() {
  const uintptr_t changed = basic.flags ^ known_flags;
  publish(basic.flags);
  if (kind_of_object == Type::String) static_cast<StringMirror&>(*this).adopt(changed);
  if (kind_of_object == Type::File) static_cast<FileMirror&>(*this).adopt();
  if (has_parts(kind_of_object)) static_cast<NumberMirror&>(*this).adopt();
  if ((changed & basic.flags & kFrozenFlag) != 0) freeze(object);
}

VALUE mirror_for(HeapObject& object) {
  if (!heap::is_mirrored(object)) return first_mirror_for(object);
  Mirror& mirror = Mirror::of(object);
  if (mirror.kind_of_object == Type::String) static_cast<StringMirror&>(mirror).present();
  // Nothing tells of the changes to these.
  if (mirror.kind_of_object == Type::File || mirror.kind_of_object == Type::Regexp) mirror.mark_stale();
  return mirror.address();
}

VALUE special_to_c(Value value) {
  if (value.is_nil()) return VALUE::nil();
  if (!value.is_flonum()) return value.is_unset() ? VALUE::undefined() : VALUE::from_bits(value.bits());
  const uintptr_t flonum = to_flonum(value.as_float());
  return flonum != 0 ? VALUE::from_bits(flonum) : box_float(value);
}

Value special_from_c(VALUE value) {
  if (value.is_nil()) return Value::nil();
  if ((value.bits & 3) == 2) return Value::real(from_flonum(value.bits));
  return value.is_undefined() ? Value::unset() : Value::from_bits(value.bits);
}

Value from_doubtful(VALUE value) {
  if (value.is_mirror()) return heap::find_object(value.bits) == &Mirror::at(value) ? value.get() : Value::nil();
  const Value special = value.get();
  if (special.is_symbol())
    return special.as_symbol().id <= symbol_count() && is_in_use(special.as_symbol()) ? special : Value::nil();
  return (value.bits & 3) != 0 || special.is_true() || special.is_false() ? special : Value::nil();
}

void mark(Tracer& tracer, VALUE value) {
  if (value.is_mirror()) return tracer.mark(Mirror::at(value));
  if (rvm_is_symbol(value.bits)) tracer.mark(Value::from_bits(value.bits));
}

Type type_of(VALUE value) {
  if (value.is_mirror()) return Mirror::at(value).kind_of_object;
  if ((value.bits & 3) != 0) return (value.bits & 1) != 0 ? Type::Fixnum : Type::Float;
  if (rvm_is_symbol(value.bits)) return Type::Symbol;
  if (value.is_undefined()) return Type::Undefined;
  if (value.is_nil()) return Type::Nil;
  return value.truthy() ? Type::True : Type::False;
}

void refresh_stale_mirrors() {
  apply_element_changes();
  while (!stale_mirrors.empty()) {
    Mirror& mirror = *stale_mirrors.back();
    stale_mirrors.pop_back();
    refresh(mirror);
  }
}

}  // namespace rvm::capi
