// Class Symbol. The methods that only look at its name are in symbol.rb.
#include "runtime/core/text/text.h"
#include "runtime/interp/env.h"
#include "runtime/interp/semantics.h"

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

Array& all_symbols() {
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
  symbol.method("start_with?",
                [](Symbol self, Values prefixes) { return starts_with(name(self).as<String>(), prefixes); });
  symbol.method("end_with?", [](Symbol self, Values suffixes) { return ends_with(name(self).as<String>(), suffixes); });
  symbol.method("inspect", inspect_symbol, Effects::Pure);
  symbol.method(
      "encoding", [](Symbol self) { return encoding_object(encoding_of(self)); }, Effects::Pure);
}

}  // namespace rvm
