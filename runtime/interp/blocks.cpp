#include "runtime/interp/blocks.h"

#include <utility>

#include "runtime/interp/call.h"
#include "runtime/interp/code.h"
#include "runtime/interp/env.h"
#include "runtime/interp/native.h"
#include "runtime/interp/refinements.h"
#include "runtime/interp/semantics.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/builtin_classes.h"
#include "runtime/object/module.h"
#include "runtime/object/shape.h"

namespace rvm {
namespace {

// The target of the Proc that a Symbol makes under refinements.
struct RefinedSymbol : Native {
  static constexpr bool kHasBarriers = true;

  RefinedSymbol(Scope& scope, Symbol name) : scope(&scope), name(make_permanent(name)) {}
  void trace(Tracer& tracer) { tracer.mark(scope); }

  Scope* scope;
  Symbol name;
};

Value call_refined_symbol(RefinedSymbol& self, const Arguments& arguments) {
  if (arguments.values.empty()) raise_error(classes.ArgumentError, "no receiver given");
  const Value receiver = arguments.values[0];
  const Values values = arguments.values.subspan(1);
  const Arguments rest = {values, arguments.has_keywords && !values.empty(), arguments.block};
  Method* refined = find_refined_method(*self.scope, class_of(receiver), self.name);
  return refined != nullptr ? try_invoke(*refined, receiver, rest) : try_call_public(receiver, self.name, rest);
}

Module& refined_symbol_class() {
  static Module* const klass = [] {
    Module& made = make_class(*classes.BasicObject);
    heap::pin(made);
    ClassBuilder(made).method("call", call_refined_symbol);
    return &made;
  }();
  return *klass;
}

// Another method of the same name may be the one that the block was meant for.
SymbolMap<bool>& names_that_use_blocks = *new SymbolMap<bool>;

}  // namespace

Value refined_block_argument(Scope& scope, Value argument) {
  if (Method* conversion = find_refined_method(scope, class_of(argument), "to_proc"_sym)) {
    return checked(try_invoke(*conversion, argument, {}));
  }
  if (!argument.is_symbol()) return argument;
  return Proc::make_forwarding(make<RefinedSymbol>(refined_symbol_class(), scope, argument.as_symbol()));
}

void note_use_of_block(const Method& method) {
  if (method.code->uses_block()) names_that_use_blocks[method.name] = true;
}

void warn_if_block_is_ignored(Method& method) {
  if (method.kind != MethodKind::Ruby || method.builtin || method.original_name == "initialize"_sym) return;
  const bool is_strict = warning_category("strict_unused_block"_sym);
  if (!is_strict && (!is_verbose() || names_that_use_blocks.find(method.original_name) != nullptr)) return;
  const Code& code = *method.code;
  if (code.uses_block() || std::exchange(method.was_warned_of_block, true)) return;
  warn(fmt::format("the block passed to '{}' defined at {}:{} may be ignored", code.label(), code.script().path,
                   code.outline().first_line));
}

}  // namespace rvm
