// Marshal.dump.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "runtime/core/collection/collection.h"
#include "runtime/core/collection/struct.h"
#include "runtime/core/marshal/format.h"
#include "runtime/core/numeric/number_text.h"
#include "runtime/core/regexp/regexp.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/bignum.h"
#include "runtime/object/ivar_names.h"
#include "runtime/object/module_details.h"

namespace rvm::marshal {
namespace {

std::string float_spelling(double number) {
  if (std::isnan(number)) return "nan";
  if (std::isinf(number)) return number < 0 ? "-inf" : "inf";
  char buffer[40];
  std::string text(buffer, std::to_chars(buffer, std::end(buffer), number, std::chars_format::scientific).ptr);
  const size_t mark = text.find('e');
  const int exponent = std::stoi(text.substr(mark + 1));
  const auto digits = std::count_if(text.begin(), text.begin() + static_cast<long>(mark), ::isdigit);
  if (exponent < -4 || exponent >= digits) return fmt::format("{}e{}", text.substr(0, mark), exponent);
  return {buffer, std::to_chars(buffer, std::end(buffer), number, std::chars_format::fixed).ptr};
}

Hash& identity_table() {
  Hash& table = Hash::make();
  table.compare_by_identity();
  return table;
}

class Writer {
 public:
  explicit Writer(long depth_limit) : depth_left_(depth_limit) {
    byte(kMajorVersion);
    byte(kMinorVersion);
  }

  void value(Value object) {
    if (depth_left_ == 0) raise_error(classes.ArgumentError, "exceed depth limit");
    check_stack_depth();
    --depth_left_;
    any(object);
    ++depth_left_;
  }

  std::string output;

 private:
  void byte(long number) { output += static_cast<char>(number); }
  void tag(Tag tag) { byte(static_cast<char>(tag)); }

  void number(long number) {
    if (number == 0) return byte(0);
    if (number > -124 && number < 123) return byte(number > 0 ? number + 5 : number - 5);
    long count = 1;
    while (number >> (8 * count) != 0 && number >> (8 * count) != -1) ++count;
    byte(number > 0 ? count : -count);
    for (long index = 0; index < count; ++index) byte(number >> (8 * index));
  }

  void bytes(std::string_view text) {
    number(std::ssize(text));
    output.append(text);
    if (output.size() > String::kMaxLength) raise_no_memory();
  }

  bool link(Hash& table, Tag kind, Value object) {
    const Value index = table.find(object);
    if (index.is_unset()) return false;
    tag(kind);
    number(index.as_fixnum());
    return true;
  }
  void remember(Value object) { objects_.store(object, Value::fixnum(object_count_++)); }

  void any(Value object) {
    constexpr long kFixnumLimit = 1L << 30;
    if (object.is_nil()) return tag(Tag::Nil);
    if (object.is_true() || object.is_false()) return tag(object.is_true() ? Tag::True : Tag::False);
    if (object.is_symbol()) return symbol(object.as_symbol());
    if (object.is_fixnum() && object.as_fixnum() >= -kFixnumLimit && object.as_fixnum() < kFixnumLimit) {
      tag(Tag::Fixnum);
      return number(object.as_fixnum());
    }
    if (!object.is_fixnum() && link(objects_, Tag::Link, object)) return;
    const bool custom = !object.is_integer() && !object.is_float();
    if (custom && responds_to(object, "marshal_dump"_sym, true)) return user_value(object);
    if (custom && responds_to(object, "_dump"_sym, true)) return user_bytes(object);
    remember(object);
    if (object.is_integer()) return big_integer(object);
    if (object.is_float()) {
      tag(Tag::Float);
      return bytes(float_spelling(object.as_float()));
    }
    if (object.is<Module>()) return module(object.as<Module>());
    if (object.is<String>()) return string(object.as<String>());
    if (object.is<Array>()) return array(object.as<Array>());
    if (object.is<Hash>()) return hash(object.as<Hash>());
    if (object.is<Regexp>()) return regexp(object.as<Regexp>());
    if (const Array* members = struct_members(class_of(object))) return structure(object, *members);
    plain_object(object);
  }

  void symbol(Symbol name) {
    if (link(symbols_, Tag::SymbolLink, name)) return;
    symbols_.store(name, Value::fixnum(symbols_.size()));
    Array& variables = Array::make();
    if (encoding_of(name) != EncodingId::UsAscii) add_encoding(variables, encoding_of(name));
    with_variables(variables, [&] {
      tag(Tag::Symbol);
      bytes(name_of(name));
    });
  }

  void big_integer(Value integer) {
    std::string magnitude = integer_to_bytes(integer);
    if (magnitude.size() % 2 != 0) magnitude += '\0';
    tag(Tag::Bignum);
    byte(integer_sign(integer) < 0 ? '-' : '+');
    number(std::ssize(magnitude) / 2);
    output.append(magnitude);
  }

  static String& path_of(Module& module, const char* role = "class") {
    if (!module.details->name_is_permanent) {
      raise_error(classes.TypeError, "can't dump anonymous {} {}", role, module_name(module));
    }
    return *module.details->name;
  }
  void class_name(Module& klass) { symbol(string_to_symbol(path_of(klass))); }

  void module(Module& module) {
    if (module.is_singleton()) raise_error(classes.TypeError, "singleton class can't be dumped");
    String& path = path_of(module, module.is_class() ? "class" : "module");
    Array& variables = Array::make();
    if (!is_ascii_only(path)) add_encoding(variables, path.encoding());
    with_variables(variables, [&] {
      tag(module.is_class() ? Tag::Class : Tag::Module);
      bytes(path.view());
    });
  }

  // The modules that extend the object, and its class if that is not the one that its tag implies.
  void extensions(Value object, const Module* implied = nullptr) {
    Module& klass = class_of(object);
    if (klass.is_singleton()) {
      if (klass.methods().size() != 0 || !variables_of(klass).empty()) {
        raise_error(classes.TypeError, "singleton can't be dumped");
      }
      for (Module* mixin : std::vector(klass.details->segment)) {
        if (mixin == &klass && mixin == klass.details->segment[0]) continue;
        // The object's class marks the end of the modules that are prepended.
        tag(Tag::Extended);
        class_name(mixin == &klass ? real_class_of(object) : *mixin);
      }
    }
    if (implied == nullptr || &real_class_of(object) == implied) return;
    tag(Tag::Subclass);
    class_name(real_class_of(object));
  }

  // Names and values in turn.
  static Array& variables_of(Value object, Array& variables = Array::make(), bool unprefixed_too = false) {
    if (shape_of(object).ivar_count == 0) return variables;
    for (const Symbol name : ivar_names(object)) {
      const Symbol spelled = unprefixed_too && !name_of(name).starts_with('@') ? name : spelled_ivar_name(name);
      if (!spelled) continue;
      variables.push(spelled);
      variables.push(get_ivar(object, name));
    }
    return variables;
  }

  Array& add_encoding(Array& variables, EncodingId encoding) {
    if (encoding == EncodingId::Binary) return variables;
    const bool common = encoding == EncodingId::Utf8 || encoding == EncodingId::UsAscii;
    const Value key = Value::fixnum(static_cast<long>(encoding));
    if (!common) encoding_names_.insert(key, String::make(encoding_name(encoding), EncodingId::Binary));
    variables.push(common ? "E"_sym : "encoding"_sym);
    variables.push(common ? Value::boolean(encoding == EncodingId::Utf8) : encoding_names_.find(key));
    return variables;
  }

  void pairs(const Array& variables) {
    number(variables.size() / 2);
    for (long index = 0; index < variables.size(); index += 2) {
      symbol(variables[index].as_symbol());
      const bool is_encoding = variables[index] == "E"_sym || variables[index] == "encoding"_sym;
      is_encoding ? any(variables[index + 1]) : value(variables[index + 1]);
    }
  }

  template <class Body>
  void with_variables(const Array& variables, const Body& body) {
    if (!variables.empty()) tag(Tag::Variables);
    body();
    if (!variables.empty()) pairs(variables);
  }

  void string(String& string) {
    const bool is_plain = string.shape_id() == RVM_SHAPE_STRING || string.shape_id() == RVM_SHAPE_FROZEN_STRING;
    if (is_plain && string.encoding() == EncodingId::Utf8) {
      tag(Tag::Variables);
      tag(Tag::String);
      bytes(string.view());
      number(1);
      symbol("E"_sym);
      return tag(Tag::True);
    }
    with_variables(variables_of(string, add_encoding(Array::make(), string.encoding())), [&] {
      extensions(string, classes.String);
      tag(Tag::String);
      bytes(string.view());
    });
  }

  void regexp(Regexp& regexp) {
    regexp.check_initialised();
    with_variables(variables_of(regexp, add_encoding(Array::make(), regexp.encoding)), [&] {
      extensions(regexp, classes.Regexp);
      tag(Tag::Regexp);
      bytes(regexp.source->view());
      byte(regexp.options);
    });
  }

  void array(Array& array) {
    with_variables(variables_of(array), [&] {
      extensions(array, classes.Array);
      tag(Tag::Array);
      const long size = array.size();
      number(size);
      for (long index = 0; index < size; ++index) {
        value(array[index]);
        if (array.size() != size) raise_error(classes.RuntimeError, "array modified during dump");
      }
    });
  }

  void hash(Hash& hash) {
    if (!hash.default_proc().is_nil()) raise_error(classes.TypeError, "can't dump hash with default proc");
    Array& flags = hash.ruby2_keywords ? Array::of("K"_sym, Value::boolean(true)) : Array::make();
    with_variables(variables_of(hash, flags), [&] {
      extensions(hash, classes.Hash);
      if (hash.compares_by_identity()) {
        tag(Tag::Subclass);
        symbol("Hash"_sym);
      }
      entries(hash);
    });
  }

  void entries(Hash& hash) {
    const Value fallback = hash.default_value();
    tag(fallback.is_nil() ? Tag::Hash : Tag::HashWithDefault);
    number(hash.size());
    for (const auto entry : HashIteration(hash)) {
      value(entry.key);
      value(entry.value);
    }
    if (!fallback.is_nil()) value(fallback);
  }

  void header(Tag kind, Value object) {
    extensions(object);
    tag(kind);
    class_name(real_class_of(object));
  }

  void structure(Value object, const Array& members) {
    Array& fields = Array::make();
    for (long index = 0; index < members.size(); ++index) {
      fields.push(members[index]);
      fields.push(get_ivar(object, struct_slot_name(index)));
    }
    with_variables(variables_of(object), [&] {
      header(Tag::Struct, object);
      pairs(fields);
    });
  }

  void plain_object(Value object) {
    if (is_kind_of(object, *classes.IO)) raise_error(classes.TypeError, "can't dump {}", class_name_of(object));
    if (is_kind_of(object, *classes.MatchData)) raise_error(classes.TypeError, "can't dump MatchData");
    if (object.has_kind(Kind::Native)) return opaque_object(object);
    Array& variables = variables_of(object);
    Array& fields = Array::make();
    if (object.is<Range>() || variables.size() / 2 != shape_of(object).ivar_count ||
        is_kind_of(object, *classes.Exception)) {
      if (call(builtins(), "opaque?"_sym, object).is_true()) return opaque_object(object);
      for (const auto entry : call(builtins(), "fields"_sym, object).as<Hash>()) {
        fields.append(Array::of(entry.key, entry.value).values());
      }
    }
    fields.append(variables.values());
    header(Tag::Object, object);
    pairs(fields);
  }

  void opaque_object(Value object) {
    if (!responds_to(object, "_dump_data"_sym, true)) {
      raise_error(classes.TypeError, "no _dump_data is defined for class {}", class_name_of(object));
    }
    const Value state = call(object, "_dump_data"_sym);
    with_variables(variables_of(object), [&] {
      header(Tag::Data, object);
      value(state);
    });
  }

  void user_value(Value object) {
    remember(object);
    const Value state = call(object, "marshal_dump"_sym);
    if (&class_of(state) == &class_of(object)) {
      raise_error(classes.RuntimeError, "{}#marshal_dump returned same class instance", class_name_of(object));
    }
    tag(Tag::UserValue);
    class_name(real_class_of(object));
    value(state);
  }

  void user_bytes(Value object) {
    if (std::ranges::count(unfinished_.values(), object) > 0) {
      raise_error(classes.RuntimeError, "can't dump recursive object using _dump()");
    }
    unfinished_.push(object);
    const Value state = call(object, "_dump"_sym, Value::fixnum(std::max(depth_left_, -1L)));
    if (!state.is<String>()) raise_error(classes.TypeError, "_dump() must return string");
    with_variables(variables_of(state, add_encoding(Array::make(), state.as<String>().encoding()), true), [&] {
      tag(Tag::UserBytes);
      class_name(real_class_of(object));
      bytes(state.as<String>().view());
    });
    remember(unfinished_.pop());
  }

  Hash& symbols_ = Hash::make();
  Hash& objects_ = identity_table();
  Hash& encoding_names_ = Hash::make();
  Array& unfinished_ = Array::make();  // Objects with a `_dump`, to which no link is possible yet.
  long object_count_ = 0;
  long depth_left_;
};

}  // namespace

Value dump(Value object, std::optional<Value> second, std::optional<Value> third) {
  const bool has_port = third || (second && !second->is_fixnum());
  const Value limit = has_port ? third.value_or(Value::nil()) : second.value_or(Value::nil());
  if (has_port && !responds_to(*second, "write"_sym)) raise_error(classes.TypeError, "instance of IO needed");
  if (has_port) call_if_responds(*second, "binmode"_sym);
  Writer writer(limit.is_nil() ? -1 : to_long(limit));
  writer.value(object);
  String& output = String::make(writer.output, EncodingId::Binary);
  if (!has_port) return output;
  call(*second, "write"_sym, output);
  return *second;
}

}  // namespace rvm::marshal
