#include "runtime/core/reflection/eval_cache.h"

#include <algorithm>
#include <array>

#include "runtime/core/loading/scripts.h"
#include "runtime/object/hash.h"

namespace rvm {
namespace {

constexpr size_t kLongestText = 256 << 10;

struct Entry {
  std::string text;
  stack::CompileOptions options;
  Script* script = nullptr;
  Script* home = nullptr;  // Keeps `options.enclosing_method` alive.
  Code* code = nullptr;    // With its caches and profile, if it can run again as it is.
};

using Entries = std::array<Entry, 64>;

Entries& entries() {
  static Entries* const table = [] {
    heap::add_roots([](Tracer& tracer) {
      for (const Entry& entry : entries()) {
        tracer.mark(entry.script);
        tracer.mark(entry.home);
        tracer.mark(entry.code);
      }
    });
    return new Entries;
  }();
  return *table;
}

bool matches(const Entry& entry, std::string_view text, const stack::CompileOptions& options) {
  const stack::CompileOptions& known = entry.options;
  return entry.script != nullptr && entry.text == text && known.path == options.path &&
         known.first_line == options.first_line && known.encoding == options.encoding &&
         known.enclosing_method == options.enclosing_method && known.enclosing_locals == options.enclosing_locals;
}

// As `/#{x}/o` and `END {}` do.
bool remembers_having_run(const stack::Code& code) {
  return std::ranges::count(code.names, "once_value") != 0 ||
         std::ranges::any_of(code.children,
                             [](const stack::Child& child) { return remembers_having_run(child.get()); });
}

Script& script_of_home(Code& code) { return code.parent() != nullptr ? script_of_home(*code.parent()) : code.script(); }

Code& instantiate(Script& script, Code& outer, Scope& scope) {
  return make_internal<Code>(script, script.code.get(), nullptr, scope, &outer);
}

}  // namespace

Code& code_for_eval(std::string_view text, stack::CompileOptions options, Code& outer, Scope& scope) {
  Entry& entry = entries()[static_cast<size_t>(hash_bytes(text.data(), text.size())) % entries().size()];
  if (coverage_hooks.measures_evals || !matches(entry, text, options)) {
    CompileFindings findings;
    std::string copy(text);  // A warning runs Ruby code, which may change the original.
    Script& script = compile_script(copy, options, &findings);
    if (!findings.has_warnings && copy.size() <= kLongestText) {
      entry = {std::move(copy), std::move(options), &script, &script_of_home(outer)};
    }
    return instantiate(script, outer, scope);
  }
  if (entry.code != nullptr && entry.code->parent() == &outer && &entry.code->scope() == &scope) return *entry.code;
  Code& code = instantiate(*entry.script, outer, scope);
  if (&scope == &outer.scope() && !remembers_having_run(code.source())) entry.code = &code;
  return code;
}

}  // namespace rvm
