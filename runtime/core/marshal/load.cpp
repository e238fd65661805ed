// Marshal.load. No count in the data is trusted further than the bytes that follow it.
#include <algorithm>
#include <cmath>

#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/struct.h"
#include "runtime/core/marshal/format.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/interp/constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/bignum.h"
#include "runtime/object/ivar_names.h"
#include "runtime/object/module.h"

namespace rvm::marshal {
namespace {

// The bytes of a String, or of anything with `getbyte` and `read`.
class Source {
 public:
  explicit Source(Value source) : port_(source) {
    if (String* string = try_to_string(source)) {
      text_ = &string->copy();
    } else if (responds_to(source, "getbyte"_sym) && responds_to(source, "read"_sym)) {
      call_if_responds(source, "binmode"_sym);
    } else {
      raise_error(classes.TypeError, "instance of IO needed");
    }
  }

  uint8_t byte() {
    if (text_ != nullptr) return take(1)[0];
    const Value next = call(port_, "getbyte"_sym);
    if (next.is_nil()) raise_error(classes.EOFError, "end of file reached");
    return static_cast<uint8_t>(to_long(next));
  }

  long number() {
    const auto first = static_cast<int8_t>(byte());
    if (std::abs(first) > 4) return first > 0 ? first - 5 : first + 5;
    long number = first < 0 ? -(1L << (-8 * first)) : 0;
    for (int index = 0; index < std::abs(first); ++index) number |= long{byte()} << (8 * index);
    return number;
  }

  std::string_view take(long count) {
    if (count == 0) return {};
    const Value chunk = text_ != nullptr || count < 0 ? Value::nil() : call(port_, "read"_sym, Value::fixnum(count));
    const std::string_view rest =
        text_ != nullptr ? text_->view().substr(position_) : (chunk.is_nil() ? "" : to_string(chunk).view());
    if (count < 0 || std::ssize(rest) < count) raise_error(classes.ArgumentError, "marshal data too short");
    position_ += count;
    return rest.substr(0, count);
  }

  String& string() { return String::make(take(number()), EncodingId::Binary); }

 private:
  Value port_;
  String* text_ = nullptr;
  size_t position_ = 0;
};

bool may_name_constant(std::string_view name) {
  const auto is_name_byte = [](char byte) { return byte < 0 || byte == '_' || is_alphanumeric(byte); };
  return !name.empty() && (name[0] < 0 || std::isupper(name[0]) != 0) && std::ranges::all_of(name, is_name_byte);
}

// In Ruby 1.8, which wrote no encoding, a backslash before these letters meant nothing.
String& without_old_escapes(String& source) {
  String& result = empty_like(source);
  for (std::string_view rest = source.view(); !rest.empty();) {
    const std::string_view part = rest.substr(0, rest[0] == '\\' ? 2 : 1);
    const bool is_needless = part.size() == 2 && is_among(part[1], "ghijklmopquyEFHIJKLNOPQRSTUVXY");
    result.append(part.substr(is_needless ? 1 : 0));
    rest.remove_prefix(part.size());
  }
  return result;
}

[[noreturn]] void refuse_variable(Module& module) {
  raise_error(classes.TypeError, "can't override instance variable of {} '{}'", module.is_class() ? "class" : "module",
              module_name(module));
}

Module& module_at(std::string_view path, EncodingId encoding) {
  Value found = classes.Object;
  for (size_t start = 0; start <= path.size();) {
    const size_t end = std::min(path.find("::", start), path.size());
    const Value name =
        intern_weakly(path.substr(start, end - start), encoding == EncodingId::Binary ? EncodingId::Utf8 : encoding);
    Value next = find_own_constant(found.as<Module>(), name.as_symbol());
    if (next.is_unset() && (!may_name_constant(path.substr(start, end - start)) ||
                            !call(found, "const_defined?"_sym, name, Value::boolean(start == 0)).truthy())) {
      raise_error(classes.ArgumentError, "undefined class/module {}", path.substr(0, std::min(end + 2, path.size())));
    }
    found = next.is_unset() ? get_constant(found.as<Module>(), name.as_symbol()) : next;
    if (!found.is<Module>()) raise_error(classes.TypeError, "{} does not refer to class/module", path);
    start = end + 2;
  }
  return found.as<Module>();
}

Module& expect_role(Module& module, bool is_class) {
  if (module.is_class() == is_class) return module;
  raise_error(classes.ArgumentError, "{} does not refer to {}", module_name(module), is_class ? "class" : "module");
}

class Reader {
 public:
  Reader(Source& source, Value callback, bool freezes) : source_(source), callback_(callback), freezes_(freezes) {}

  Value value() {
    check_stack_depth();
    Wrapping wrapping;
    const Tag tag = unwrap(wrapping);
    if (tag == Tag::SymbolLink) return linked(symbols_, "bad symbol");
    if (tag == Tag::Link) {
      const long index = source_.number();
      if (index < 0 || index >= objects_.size()) raise_error(classes.ArgumentError, "dump format error (unlinked)");
      if (wrapping.has_variables && objects_[index].is<Module>()) refuse_variable(objects_[index].as<Module>());
      return finished_.at(index).truthy() ? report(objects_[index]) : objects_[index];
    }
    Value object = contents(tag, wrapping);
    if (wrapping.has_variables) read_variables(object);
    if (wrapping.subclass != nullptr && &real_class_of(object) != wrapping.subclass) {
      raise_error(classes.ArgumentError, "dump format error (user class)");
    }
    extend(object, wrapping);
    if (tag == Tag::Struct && !is_kind_of(object, *classes.Struct)) freeze(object);
    if (freezes_ && !object.is<Module>()) object = frozen(object);
    if (wrapping.index >= 0) {
      objects_.set(wrapping.index, object);
      const bool user_made = tag == Tag::UserBytes || tag == Tag::UserValue;
      finished_.set(wrapping.index, Value::boolean(!user_made));
    }
    return report(object);
  }

 private:
  // What the tags before a value said, and the number by which links refer to it.
  struct Wrapping {
    bool has_variables = false;
    bool by_identity = false;
    Module* subclass = nullptr;
    Array* mixins = nullptr;
    long index = -1;
  };

  Tag unwrap(Wrapping& wrapping) {
    for (;;) {
      const auto tag = static_cast<Tag>(source_.byte());
      if (tag == Tag::Variables) {
        wrapping.has_variables = true;
      } else if (tag == Tag::Extended) {
        if (wrapping.mixins == nullptr) wrapping.mixins = &Array::make();
        wrapping.mixins->push(module_named(symbol()));
      } else if (tag == Tag::Subclass) {
        Module& klass = named_module(true);
        wrapping.by_identity = &klass == classes.Hash;
        if (!wrapping.by_identity) wrapping.subclass = &klass;
      } else {
        return tag;
      }
    }
  }

  Value contents(Tag tag, Wrapping& wrapping) {
    switch (tag) {
      case Tag::Nil: return Value::nil();
      case Tag::True: return Value::boolean(true);
      case Tag::False: return Value::boolean(false);
      case Tag::Fixnum: return Value::fixnum(source_.number());
      case Tag::Symbol: return new_symbol(std::exchange(wrapping.has_variables, false));
      case Tag::Bignum: return remember(wrapping, big_integer());
      case Tag::Float:
        return remember(wrapping, Value::real(std::strtod(std::string(source_.string().view()).c_str(), nullptr)));
      case Tag::String: return string(wrapping);
      case Tag::Regexp: return regexp(wrapping);
      case Tag::Array: return array(wrapping);
      case Tag::Hash:
      case Tag::HashWithDefault: return hash(wrapping, tag == Tag::HashWithDefault);
      case Tag::Struct: return structure(wrapping);
      case Tag::Object: return plain_object(wrapping);
      case Tag::Class:
      case Tag::Module:
      case Tag::ClassOrModule: return module(tag, wrapping);
      case Tag::UserBytes: return user_bytes(wrapping);
      case Tag::UserValue: return user_value(wrapping, "marshal_load"_sym);
      case Tag::Data: return user_value(wrapping, "_load_data"_sym);
      default: raise_error(classes.ArgumentError, "dump format error(0x{:x})", static_cast<uint8_t>(tag));
    }
  }

  static void extend(Value object, const Wrapping& wrapping) {
    // The object's own class comes after the modules that are prepended.
    for (bool prepends = false; wrapping.mixins != nullptr && !wrapping.mixins->empty();) {
      auto& mixin = wrapping.mixins->pop().as<Module>();
      if (&mixin == &real_class_of(object)) {
        prepends = true;
      } else {
        (prepends ? prepend_module : include_module)(singleton_class(object), expect_role(mixin, false));
      }
    }
  }

  Value report(Value object) const { return callback_.is_nil() ? object : call(callback_, "call"_sym, object); }

  static Value frozen(Value object) {
    if (object.shape_id() == RVM_SHAPE_STRING) {
      return interned_string(object.as<String>().view(), object.as<String>().encoding());
    }
    freeze(object);
    return object;
  }

  Value remember(Wrapping& wrapping, Value object) {
    wrapping.index = objects_.size();
    objects_.push(object);
    finished_.push(Value::boolean(false));
    return object;
  }

  Value linked(const Array& table, const char* complaint) {
    const long index = source_.number();
    if (index < 0 || !table.at(index).is_symbol()) raise_error(classes.ArgumentError, "{}", complaint);
    return table[index];
  }

  Symbol new_symbol(bool has_variables) {
    const long index = symbols_.size();
    symbols_.push(Value::nil());
    String& name = source_.string();
    if (has_variables) {
      // The variables may refer to the Symbol itself.
      symbols_.set(index, string_to_symbol(name));
      read_variables(name);
    }
    if (code_range(name) == CodeRange::Broken) {
      raise_error(classes.ArgumentError, "invalid byte sequence in {}: {}", encoding_name(name.encoding()),
                  inspect(name));
    }
    symbols_.set(index, string_to_symbol(name));
    return symbols_[index].as_symbol();
  }

  Symbol symbol() {
    check_stack_depth();
    auto tag = static_cast<Tag>(source_.byte());
    const bool has_variables = tag == Tag::Variables;
    if (has_variables) tag = static_cast<Tag>(source_.byte());
    if (tag == Tag::Symbol) return new_symbol(has_variables);
    if (tag == Tag::SymbolLink) return linked(symbols_, "bad symbol").as_symbol();
    raise_error(classes.ArgumentError, "dump format error for symbol(0x{:x})", static_cast<uint8_t>(tag));
  }

  Module& module_named(Symbol path) {
    if (modules_.find(path).is_unset()) modules_.store(path, module_at(name_of(path), encoding_of(path)));
    return modules_.find(path).as<Module>();
  }
  Module& named_module(bool is_class) { return expect_role(module_named(symbol()), is_class); }

  void read_variables(Value object) {
    for (long count = source_.number(); count > 0; --count) {
      const Symbol name = symbol();
      const Value content = value();
      if (name == "E"_sym || name == "encoding"_sym) {
        if (!object.is<String>()) raise_error(classes.ArgumentError, "{} is not enc_capable", stringify(object).view());
        object.as<String>().set_encoding(name == "E"_sym ? (content.truthy() ? EncodingId::Utf8 : EncodingId::UsAscii)
                                                         : to_encoding(content));
      } else if (name == "K"_sym && object.is<Hash>()) {
        object.as<Hash>().ruby2_keywords = true;
      } else if (object.is<Module>()) {
        refuse_variable(object.as<Module>());
      } else {
        set_variable(object, name, content);
      }
    }
  }

  static void set_variable(Value object, Symbol name, Value content) {
    if (!object.is_heap() || object.is_float() || object.is_integer()) raise_frozen(object);
    set_ivar_even_if_frozen(object, stored_ivar_name(name), content);
  }

  Value big_integer() {
    const bool negative = source_.byte() == '-';
    return integer_from_bytes(source_.take(2 * source_.number()), negative);
  }

  template <class Type>
  Type& allocate(Wrapping& wrapping, Module& implied) {
    const Value object = allocate_instance(wrapping.subclass != nullptr ? *wrapping.subclass : implied);
    if (!object.is<Type>()) raise_error(classes.ArgumentError, "dump format error (user class)");
    return remember(wrapping, object).as<Type>();
  }

  Value string(Wrapping& wrapping) {
    String& text = source_.string();
    if (wrapping.subclass == nullptr) return remember(wrapping, text);
    auto& string = allocate<String>(wrapping, *classes.String);
    string.replace(text);
    return string;
  }

  Value regexp(Wrapping& wrapping) {
    auto& regexp = allocate<Regexp>(wrapping, *classes.Regexp);
    String& source = source_.string();
    const int options = source_.byte() & Regexp::kAllOptions;
    if (std::exchange(wrapping.has_variables, false)) read_variables(source);
    copy_ivars(regexp, source);
    const bool is_old = source.encoding() == EncodingId::Binary && (options & ~Regexp::kMatchingOptions) == 0;
    regexp.initialise(is_old ? without_old_escapes(source) : source, options);
    return regexp;
  }

  Value array(Wrapping& wrapping) {
    auto& array = allocate<Array>(wrapping, *classes.Array);
    for (long count = source_.number(); count > 0; --count) array.push(value());
    return array;
  }

  Value hash(Wrapping& wrapping, bool has_default) {
    auto& hash = allocate<Hash>(wrapping, *classes.Hash);
    if (wrapping.by_identity) hash.compare_by_identity();
    for (long count = source_.number(); count > 0; --count) {
      const Value key = value();
      hash.store(key, value());
    }
    if (has_default) hash.set_default(value());
    return hash;
  }

  Value structure(Wrapping& wrapping) {
    Module& klass = named_module(true);
    const Array* members = struct_members(klass);
    if (members == nullptr) raise_error(classes.TypeError, "class {} not a struct", module_name(klass));
    const Value object = remember(wrapping, allocate_instance(klass));
    if (source_.number() != members->size()) {
      raise_error(classes.TypeError, "struct {} not compatible (struct size differs)", module_name(klass));
    }
    for (long index = 0; index < members->size(); ++index) {
      const Symbol name = symbol();
      if ((*members)[index] != name) {
        raise_error(classes.TypeError, "struct {} not compatible (:{} for :{})", module_name(klass), name_of(name),
                    name_of((*members)[index].as_symbol()));
      }
      set_ivar(object, struct_slot_name(index), value());
    }
    return object;
  }

  // Ruby 1.8 wrote a Rational or a Complex as an object with two variables.
  Value old_number(Wrapping& wrapping, Module& klass) {
    remember(wrapping, Value::nil());
    Hash& fields = Hash::make();
    for (long count = source_.number(); count > 0; --count) {
      const Symbol name = symbol();
      fields.store(name, value());
    }
    return call(builtins(), "old_number"_sym, klass, fields);
  }

  Value plain_object(Wrapping& wrapping) {
    Module& klass = named_module(true);
    if (&klass == classes.Rational || &klass == classes.Complex) return old_number(wrapping, klass);
    const Value object = remember(wrapping, allocate_instance(klass));
    if (!object.is<Object>() && !object.is<Range>()) raise_error(classes.ArgumentError, "dump format error");
    const bool is_set = !find_ivar(object, "@__table"_sym).is_unset();
    Hash* fields = nullptr;
    for (long count = source_.number(); count > 0; --count) {
      const Symbol name = symbol();
      if (name_of(name).starts_with('@') && !(is_set && name == "@hash"_sym)) {
        set_variable(object, name, value());
        continue;
      }
      if (fields == nullptr) fields = &Hash::make();
      fields->store(name, value());
    }
    if (fields != nullptr) call(builtins(), "restore"_sym, object, fields);
    return object;
  }

  Value module(Tag tag, Wrapping& wrapping) {
    String& path = source_.string();
    remember(wrapping, Value::nil());
    if (std::exchange(wrapping.has_variables, false)) read_variables(path);
    Module& found = module_at(path.view(), path.encoding());
    if (shape_of(path).ivar_count != 0) refuse_variable(found);
    return tag == Tag::ClassOrModule ? found : expect_role(found, tag == Tag::Class);
  }

  Value user_bytes(Wrapping& wrapping) {
    Module& klass = named_module(true);
    if (!responds_to(klass, "_load"_sym, true)) {
      raise_error(classes.TypeError, "class {} needs to have method '_load'", module_name(klass));
    }
    String& state = source_.string();
    if (std::exchange(wrapping.has_variables, false)) read_variables(state);
    return remember(wrapping,
                    &klass == classes.Encoding ? encoding_object(to_encoding(state)) : call(klass, "_load"_sym, state));
  }

  static void copy_variables(Value object, Value source) {
    for (const Symbol name : ivar_names(source)) {
      if (find_ivar(object, name) != get_ivar(source, name)) set_ivar(object, name, get_ivar(source, name));
    }
  }

  static bool is_opaque(Value object) {
    return object.has_kind(Kind::Native) || call(builtins(), "opaque?"_sym, object).is_true();
  }

  Value user_value(Wrapping& wrapping, Symbol loader) {
    Module& klass = named_module(true);
    if (&klass == classes.Rational || &klass == classes.Complex) {
      remember(wrapping, Value::nil());
      return call(builtins(), "number"_sym, klass, to_array(value()));
    }
    const Value object = remember(wrapping, allocate_instance(klass));
    if (loader == "_load_data"_sym && !is_opaque(object)) raise_error(classes.ArgumentError, "dump format error");
    extend(object, wrapping);
    if (!responds_to(object, loader, true)) {
      raise_error(classes.TypeError, "instance of {} needs to have method '{}'", module_name(klass), name_of(loader));
    }
    const Value state = value();
    call(object, loader, state);
    if (loader == "marshal_load"_sym && state.is<String>()) copy_variables(object, state);
    return object;
  }

  Source& source_;
  Value callback_;
  bool freezes_;
  Array& symbols_ = Array::make();
  Array& objects_ = Array::make();
  Array& finished_ = Array::make();  // For each object, whether a link to it is shown to the callback.
  Hash& modules_ = Hash::make();
};

}  // namespace

Value load(Value source, std::optional<Value> callback, Keywords keywords) {
  keywords.allow_only({"freeze"_sym});
  Source bytes(source);
  const int major = bytes.byte();
  const int minor = bytes.byte();
  if (major != kMajorVersion || minor > kMinorVersion) {
    raise_error(classes.TypeError,
                "incompatible marshal file format (can't be read)\n\tformat version {}.{} required; {}.{} given",
                kMajorVersion, kMinorVersion, major, minor);
  }
  const Value freezes = keywords.get("freeze"_sym);
  return Reader(bytes, callback.value_or(Value::nil()), !freezes.is_unset() && freezes.truthy()).value();
}

}  // namespace rvm::marshal
