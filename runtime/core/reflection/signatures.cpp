// Arity, parameters and source locations. Most methods of the core library are described as native ones are.
#include <algorithm>

#include "runtime/core/library.h"
#include "runtime/core/reflection/callables.h"

namespace rvm {
namespace {

const MethodObject* method_behind(const Proc& proc) { return proc.target.try_as<MethodObject>(); }

Value location_of(const Code& code) {
  return code.is_core() ? Value::nil() : Value(source_location(code.script(), code.outline().first_line));
}

// Each is "kind:name", and spaces separate them. Empty unless the method is one of those listed.
std::string_view named_parameters(const Method& method) {
  struct Row {
    std::string_view owner, joint, name, parameters;
  };
  static constexpr Row kRows[] = {
#define PARAMETERS(owner, joint, name, parameters) {owner, joint, name, parameters},
#include "runtime/core/reflection/named_parameters.def"
#undef PARAMETERS
  };
  if (!method.builtin) return {};
  Module& definer = method.original_owner != nullptr ? *method.original_owner : *method.owner;
  Module* owner = definer.is_singleton() ? definer.attached.try_as<Module>() : &definer;
  const std::string_view name = name_of(method.original_name);
  for (const Row& row : kRows) {
    if (row.name != name || owner == nullptr || (row.joint == ".") != definer.is_singleton()) continue;
    if (row.owner == module_name(*owner)) return row.parameters;
  }
  return {};
}

Array& parse_parameters(std::string_view text) {
  Array& parameters = Array::make();
  while (!text.empty()) {
    const std::string_view entry = text.substr(0, text.find(' '));
    const size_t colon = entry.find(':');
    parameters.push(Array::of(intern(entry.substr(0, colon)), intern(entry.substr(colon + 1))));
    text.remove_prefix(std::min(entry.size() + 1, text.size()));
  }
  return parameters;
}

int arity_of_parsed(Array& parameters) {
  const auto count = [&](Symbol kind) {
    const auto is_of_kind = [&](Value parameter) { return parameter.as<Array>()[0] == Value(kind); };
    return static_cast<int>(std::ranges::count_if(parameters.values(), is_of_kind));
  };
  const int required = count("req"_sym);
  return required + count("block"_sym) == parameters.size() ? required : -required - 1;
}

}  // namespace

bool can_flag_keywords(const Code& code) {
  const stack::Parameters& list = code.outline().parameters;
  return list.rest && list.post == 0 && list.keywords.empty() && !list.keyword_rest;
}

int arity_of(const Code& code, bool lambda) {
  const stack::Parameters& list = code.outline().parameters;
  const bool needs_keyword = std::ranges::any_of(list.keywords, &stack::Parameters::Keyword::required);
  const bool takes_keywords = !list.keywords.empty() || list.keyword_rest;
  const auto positional = static_cast<int>(list.required + list.post);
  const int least = positional + (needs_keyword ? 1 : 0);
  if (list.rest) return -least - 1;
  const bool is_fixed = list.optional == 0 && (needs_keyword || !takes_keywords);
  return is_fixed || !lambda ? least : -least - 1;
}

int arity_of(const Proc& proc, bool lambda) {
  // An `each` may look at its block's arity to decide what to yield, so `map` lets its own block's show through.
  const Method* writer = proc.code != nullptr && proc.code->is_core() ? proc.code->method() : nullptr;
  if (writer != nullptr && writer->owner == classes.Enumerable && writer->original_name == "map"_sym) {
    if (const Proc* given = proc.env->home().block().to_proc()) return arity_of(*given, false);
  }
  if (proc.code != nullptr) return arity_of(*proc.code, lambda);
  if (proc.target.is_symbol()) return -2;
  return method_behind(proc) != nullptr ? arity_of(method_behind(proc)->method) : -1;
}

int arity_of(const Method* method) {
  if (method == nullptr) return -1;
  if (const auto named = named_parameters(*method); !named.empty()) return arity_of_parsed(parse_parameters(named));
  switch (method->kind) {
    case MethodKind::Ruby: return std::max(arity_of(*method->code, true), method->builtin ? -1 : INT32_MIN);
    case MethodKind::Native: return method->native.arity;
    case MethodKind::Reader: return 0;
    case MethodKind::Writer: return 1;
    case MethodKind::Closure: return arity_of(*method->proc, true);
    default: return -1;
  }
}

Array& anonymous_parameters(int arity) {
  Array& parameters = Array::make();
  for (int count = arity < 0 ? -arity - 1 : arity; count > 0; --count) parameters.push(Array::of("req"_sym));
  if (arity < 0) parameters.push(Array::of("rest"_sym));
  return parameters;
}

Array& parameters_of(const Code& code, bool lambda) {
  const stack::Code& source = code.outline();
  const stack::Parameters& list = source.parameters;
  Array& parameters = Array::make();
  size_t local = 0;
  const auto add = [&](Symbol kind, size_t count) {
    for (; count > 0; --count) {
      const std::string& name = source.locals[local++];
      const bool is_nameless = name.starts_with('%') || (list.implicit && !name.starts_with('_'));
      parameters.push(is_nameless ? Array::of(kind) : Array::of(kind, code.intern_name(name)));
    }
  };
  add(lambda ? "req"_sym : "opt"_sym, list.required);
  add("opt"_sym, list.optional);
  add("rest"_sym, list.rest ? 1 : 0);
  add(lambda ? "req"_sym : "opt"_sym, list.post);
  const size_t first_keyword = local;
  for (const bool required : {true, false}) {
    for (size_t index = 0; index < list.keywords.size(); ++index) {
      local = first_keyword + index;
      add(required ? "keyreq"_sym : "key"_sym, list.keywords[index].required == required ? 1 : 0);
    }
  }
  local = first_keyword + list.keywords.size();
  add("keyrest"_sym, list.keyword_rest ? 1 : 0);
  if (list.refuses_keywords) parameters.push(Array::of("nokey"_sym));
  add("block"_sym, list.block ? 1 : 0);
  return parameters;
}

Array& parameters_of(const Proc& proc, bool lambda) {
  if (proc.code != nullptr && !proc.code->is_core()) return parameters_of(*proc.code, lambda);
  if (method_behind(proc) != nullptr) return parameters_of(method_behind(proc)->method);
  return anonymous_parameters(arity_of(proc, lambda));
}

Array& parameters_of(const Method* method) {
  if (method != nullptr && !named_parameters(*method).empty()) return parse_parameters(named_parameters(*method));
  if (method == nullptr || method->builtin) return anonymous_parameters(arity_of(method));
  if (method->kind == MethodKind::Closure) return parameters_of(*method->proc, true);
  if (method->code == nullptr) return anonymous_parameters(arity_of(method));
  Array& parameters = parameters_of(*method->code, true);
  if (method->ruby2_keywords) {
    const Value keywords = Array::of("keyrest"_sym, "**"_sym);
    parameters.splice(parameters.size() - (method->code->outline().parameters.block ? 1 : 0), 0, Values(&keywords, 1));
  }
  return parameters;
}

Value location_of(const Proc& proc) {
  if (proc.code != nullptr) return location_of(*proc.code);
  return method_behind(proc) != nullptr ? location_of(method_behind(proc)->method) : Value::nil();
}

Value location_of(const Method* method) {
  if (method == nullptr) return Value::nil();
  if (method->kind == MethodKind::Closure) return location_of(*method->proc);
  if (method->code != nullptr) return location_of(*method->code);
  return method->location.is_nil() ? Value::nil() : Value(Array::from(method->location.as<Array>().values()));
}

}  // namespace rvm
