#include "runtime/interp/redefinition_warnings.h"

#include <algorithm>

#include "runtime/interp/activations.h"
#include "runtime/interp/code.h"
#include "runtime/interp/warnings.h"
#include "runtime/object/builtin_classes.h"
#include "runtime/object/error.h"
#include "runtime/object/module_details.h"

namespace rvm {
namespace {

bool is_identity_or_dispatch(Symbol name) {
  return name == "object_id"_sym || name == "__id__"_sym || name == "__send__"_sym;
}

// The methods that instructions and compiled code may stand in for, between spaces.
std::string_view optimised_methods_of(const Module& klass) {
  if (&klass == classes.Integer) return " + - * / % -@ < <= > >= <=> == === & | << >> [] size succ ";
  if (&klass == classes.Float) return " + - * / % -@ < <= > >= <=> == === hash ";
  if (&klass == classes.String) return " + * % -@ << <=> == === =~ [] []= empty? freeze hash length size succ ";
  if (&klass == classes.Symbol) return " <=> == === =~ [] empty? length size succ ";
  if (&klass == classes.Array)
    return " + - * & | << <=> == [] []= empty? freeze hash include? length size max min pack ";
  if (&klass == classes.Hash) return " < <= > >= == [] []= default empty? freeze hash length size ";
  if (&klass == classes.Regexp) return " == === =~ hash ";
  if (&klass == classes.Proc) return " << == === [] call hash ";
  if (&klass == classes.NilClass) return " & | === =~ nil? ";
  return &klass == classes.TrueClass || &klass == classes.FalseClass ? " & | === " : "";
}

void warn_of_lost_optimisation(Module& module, Symbol name) {
  Method** entry = module.methods().find(name);
  if (entry == nullptr || !(*entry)->builtin || !warning_category("performance"_sym)) return;
  if (optimised_methods_of(module).find(fmt::format(" {} ", name_of(name))) == std::string_view::npos) return;
  warn(fmt::format("Redefining '{}#{}' disables interpreter and JIT optimizations", module_name(module), name_of(name)),
       "performance"_sym);
}

bool have_one_body(const Method& left, const Method& right) {
  if (left.kind != right.kind || left.original_name != right.original_name) return false;
  if (left.kind == MethodKind::Native) return left.native.function == right.native.function;
  return left.code != nullptr && right.code != nullptr && left.code->is_copy_of(*right.code);
}

void warn_of_discarded_body(Module& module, const Method& replacement) {
  Method** entry = module.methods().find(replacement.name);
  if (entry == nullptr) return;
  const Method& old = **entry;
  if (old.kind == MethodKind::Undefined || old.kind == MethodKind::Inherited || old.original_owner != nullptr) return;
  const auto is_alias = [&](const auto& other) {
    return other.value != &old && other.value->original_name == old.original_name;
  };
  if (have_one_body(old, replacement) || std::any_of(module.methods().begin(), module.methods().end(), is_alias))
    return;

  warn(fmt::format("method redefined; discarding old {}", name_of(replacement.name)));
  if (old.code == nullptr || old.code->is_core()) return;
  warn_at(old.code->script().path, old.code->outline().first_line,
          fmt::format("previous definition of {} was here", name_of(old.original_name)));
}

bool is_programs_doing() {
  const Code* code = current_activation().code;
  return code != nullptr && !code->is_core();
}

}  // namespace

void warn_of_definition(const Method& method) {
  if (!is_programs_doing()) return;
  Module& module = *method.owner;
  warn_of_lost_optimisation(module, method.name);
  if (is_verbose()) warn_of_discarded_body(module, method);
  if (method.builtin || !is_identity_or_dispatch(method.name)) return;
  const Method* inherited = search_method(module, method.name);
  if (inherited != nullptr && inherited->builtin) {
    warn(fmt::format("redefining '{}' may cause serious problems", name_of(method.name)));
  }
}

void warn_of_removal(const char* action, Module& module, Symbol name) {
  if (!is_programs_doing()) return;
  warn_of_lost_optimisation(module, name);
  if (is_identity_or_dispatch(name) || name == "initialize"_sym) {
    warn(fmt::format("{} '{}' may cause serious problems", action, name_of(name)));
  }
}

}  // namespace rvm
