// Class Symbol.
#include "runtime/core/encoding/text.h"
#include "runtime/core/string/string_area.h"
#include "runtime/interp/env.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/plans.h"

namespace rvm {
namespace {

Value name(Symbol self) {
  if (companion_of(self, SymbolCompanion::Name).is_nil())
    set_companion(self, SymbolCompanion::Name, interned_string(name_of(self), encoding_of(self)));
  return companion_of(self, SymbolCompanion::Name);
}

long length(Symbol self) {
  if (encoding_of(self) == EncodingId::UsAscii) return std::ssize(name_of(self));
  return character_count(symbol_to_string(self));
}

bool is_empty(Symbol self) { return name_of(self).empty(); }
Value to_proc(Symbol self) { return Proc::make_forwarding(self); }

std::optional<int> compare(Symbol self, Value other) {
  if (!other.is_symbol()) return std::nullopt;
  const int order = name_of(self).compare(name_of(other.as_symbol()));
  if (order != 0) return order < 0 ? -1 : 1;
  return compare_strings(symbol_to_string(self), symbol_to_string(other.as_symbol()));
}

enum class Borrowing : uint8_t { AsItIs, GivingSymbol, TakingSymbol };

// Defines a method that does to the Symbol's name what String's built-in one does.
template <SymbolSpelling kName, Borrowing kWay = Borrowing::AsItIs>
void borrow_from_string(ClassBuilder& symbol) {
  static const NativeFunction original = find_method(*classes.String, intern(kName.text))->native;
  const auto borrowed = [](Symbol self, const Arguments& arguments) -> Value {
    if (kWay == Borrowing::TakingSymbol && arguments.values.size() == 1) {
      if (!arguments.values[0].is_symbol()) return Value::nil();
      const Value other = name(arguments.values[0].as_symbol());
      return original(name(self), {Values(&other, 1)});
    }
    if (kWay != Borrowing::GivingSymbol) return original(name(self), arguments);
    const Value result = checked(original(symbol_to_string(self), arguments));
    return string_to_symbol(result.as<String>());
  };
  NativeFunction function = native::method(+borrowed, Effects::Anything);
  function.arity = original.arity;
  symbol.add(kName.text, function, Visibility::Public);
}

void define_borrowed_methods(ClassBuilder& symbol) {
  borrow_from_string<"[]">(symbol);
  symbol.alias("slice", "[]");
  borrow_from_string<"=~">(symbol);
  borrow_from_string<"match">(symbol);
  borrow_from_string<"match?">(symbol);
  borrow_from_string<"start_with?">(symbol);
  borrow_from_string<"end_with?">(symbol);
  borrow_from_string<"upcase", Borrowing::GivingSymbol>(symbol);
  borrow_from_string<"downcase", Borrowing::GivingSymbol>(symbol);
  borrow_from_string<"capitalize", Borrowing::GivingSymbol>(symbol);
  borrow_from_string<"swapcase", Borrowing::GivingSymbol>(symbol);
  borrow_from_string<"succ", Borrowing::GivingSymbol>(symbol);
  symbol.alias("next", "succ");
  borrow_from_string<"casecmp", Borrowing::TakingSymbol>(symbol);
  borrow_from_string<"casecmp?", Borrowing::TakingSymbol>(symbol);
}

Array& all_symbols() {
  carry_out_all_plans();
  Array& symbols = Array::make(symbol_count());
  for (uint32_t id = 1; id <= symbol_count(); ++id) {
    if (is_in_use(Symbol{id})) symbols.push(Symbol{id});
  }
  return symbols;
}

}  // namespace

void define_symbol() {
  ClassBuilder symbol(classes.Symbol);
  symbol.include(classes.Comparable);
  symbol.allocator(nullptr);
  symbol.singleton().undefine("new");
  symbol.singleton_function("all_symbols", all_symbols);
  symbol.method(
      "==", [](Value self, Value other) { return self == other; }, Effects::Pure);
  symbol.alias("===", "==");
  symbol.method("<=>", compare, Effects::Pure);
  symbol.method("to_s", symbol_to_string, Effects::Pure);
  symbol.alias("id2name", "to_s");
  symbol.method("name", name, Effects::Pure);
  symbol.method(
      "to_sym", [](Value self) { return self; }, Effects::Pure);
  symbol.alias("intern", "to_sym");
  symbol.method("length", length, Effects::Pure);
  symbol.alias("size", "length");
  symbol.method("empty?", is_empty, Effects::Pure);
  symbol.method("to_proc", to_proc, Effects::Pure);
  define_borrowed_methods(symbol);
  symbol.method("inspect", inspect_symbol, Effects::Pure);
  symbol.method(
      "encoding", [](Symbol self) { return encoding_object(encoding_of(self)); }, Effects::Pure);
}

}  // namespace rvm
