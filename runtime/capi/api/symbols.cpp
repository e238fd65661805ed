#include <cstring>

#include "runtime/capi/api/api.h"
#include "runtime/interp/name_error.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/plans.h"
#include "runtime/object/symbol_search.h"

namespace rvm::capi {
namespace {

// Extensions take it that a name without a Symbol names no method.
Symbol existing_symbol(std::string_view name, EncodingId encoding) {
  carry_out_all_plans();
  return find_symbol(name, encoding);
}

Symbol symbol_for(const char* bytes, long length, EncodingId encoding) {
  const std::string_view name(bytes, length);
  return is_ascii_compatible(encoding) && is_ascii_text(name) ? intern(name)
                                                              : string_to_symbol(String::make(name, encoding));
}

Symbol expect_symbol(Value value) {
  if (!value.is_symbol()) raise_wrong_type(value, "symbol");
  return value.as_symbol();
}

bool has_sigil(ID name, std::string_view sigil) {
  const std::string_view text = name_of(name);
  return text.starts_with(sigil) && is_identifier(text.substr(sigil.size())) &&
         !text.substr(sigil.size()).starts_with('@');
}

}  // namespace

RVM_API ID rb_intern3(const char* bytes, long length, const CEncoding* encoding) {
  return quietly([&] { return ID(symbol_for(bytes, length, encoding_id(encoding))); });
}

RVM_API ID rb_intern2(const char* bytes, long length) {
  return rb_intern3(bytes, length, c_encoding(EncodingId::UsAscii));
}
RVM_API ID rb_intern(const char* name) { return rb_intern2(name, static_cast<long>(std::strlen(name))); }

RVM_API VALUE rb_to_symbol(VALUE name) {
  return allocating([&] { return Value(to_symbol(name)); });
}
RVM_ALIAS(rb_str_intern, rb_to_symbol);

RVM_API ID rb_to_id(VALUE name) {
  return quietly([&] { return ID(to_symbol(name)); });
}
RVM_ALIAS(rb_intern_str, rb_to_id);

RVM_API VALUE rb_id2sym(ID name) { return name.bits != 0 ? VALUE(Symbol(name)) : VALUE::from_bits(RVM_FALSE); }

RVM_API ID rb_sym2id(VALUE symbol) {
  return quietly([&] { return ID(expect_symbol(symbol)); });
}

RVM_API const char* rb_id2name(ID name) { return name.bits != 0 ? name_of(name).data() : nullptr; }

RVM_API VALUE rb_sym2str(VALUE symbol) {
  return quietly([&] {
    const Value known = companion_of(expect_symbol(symbol), SymbolCompanion::Name);
    return known.is_nil() ? builtin(classes.Symbol, "name"_sym, symbol) : known;
  });
}

RVM_API VALUE rb_id2str(ID name) { return name.bits != 0 ? rb_sym2str(Symbol(name)) : VALUE::from_bits(RVM_FALSE); }

RVM_API VALUE rb_check_symbol(VALUE* name) {
  if (type_of(*name) == Type::Symbol) return *name;
  return guarded([&] {
    if (try_to_string(*name) == nullptr) to_symbol(*name);
    *name = to_string(*name);
    const Symbol symbol = existing_symbol(string_of(*name).view(), string_of(*name).encoding());
    return symbol ? Value(symbol) : Value::nil();
  });
}

RVM_API VALUE rb_check_symbol_cstr(const char* bytes, long length, const CEncoding* encoding) {
  const Symbol symbol = existing_symbol({bytes, static_cast<size_t>(length)}, encoding_id(encoding));
  return symbol ? VALUE(symbol) : VALUE::nil();
}

RVM_API ID rb_check_id(VALUE* name) {
  const VALUE symbol = rb_check_symbol(name);
  return symbol.is_nil() ? ID(Symbol()) : rb_sym2id(symbol);
}

RVM_API ID rb_check_id_cstr(const char* bytes, long length, const CEncoding* encoding) {
  return existing_symbol({bytes, static_cast<size_t>(length)}, encoding_id(encoding));
}

RVM_API ID rb_id_attrset(ID name) { return intern(fmt::format("{}=", name_of(name)), encoding_of(name)); }
RVM_API int rb_is_const_id(ID name) { return is_constant_name(name); }
RVM_API int rb_is_local_id(ID name) { return is_local_name(name); }
RVM_API int rb_is_instance_id(ID name) { return has_sigil(name, "@"); }
RVM_API int rb_is_class_id(ID name) { return has_sigil(name, "@@"); }
RVM_API int rb_is_global_id(ID name) { return name_of(name).starts_with('$'); }

RVM_API int rb_enc_symname2_p(const char* bytes, long length, const CEncoding* encoding) {
  return is_plain_symbol(intern_weakly({bytes, static_cast<size_t>(length)}, encoding_id(encoding)));
}

RVM_API int rb_enc_symname_p(const char* name, const CEncoding* encoding) {
  return rb_enc_symname2_p(name, static_cast<long>(std::strlen(name)), encoding);
}

RVM_API int rb_symname_p(const char* name) { return rb_enc_symname_p(name, nullptr); }

}  // namespace rvm::capi
