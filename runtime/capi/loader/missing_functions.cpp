#include "runtime/capi/loader/missing_functions.h"

#include <dlfcn.h>

#include <algorithm>

#include "runtime/capi/boundary/boundary.h"
#include "runtime/capi/loader/stand_in_library.h"

namespace rvm::capi {
namespace {

constexpr size_t kMostMissing = 512;

constexpr std::string_view kApiPrefixes[] = {"rb_", "ruby_", "rbimpl_", "onig", "Onig", "RUBY_"};
// The interpreter's frames, instructions, parser, heap and regexp engine, which rvm has in quite another form.
constexpr std::string_view kInternalPrefixes[] = {
    "ruby_current_", "ruby_vm_event", "rb_vm_",   "rb_ec_",   "rb_iseq",        "rb_insn", "rb_objspace_", "rb_parser_",
    "rb_ast_",       "rb_node_",      "rb_shape", "rb_imemo", "rb_ruby_parser", "onig",    "Onig"};

std::vector<std::string>& missing_names = *new std::vector<std::string>;

[[noreturn, gnu::noinline]] void refuse_call(size_t index) {
  raise_from_c([&] {
    const std::string message = fmt::format("the C API function {} is not implemented by rvm", missing_names[index]);
    return make_exception(classes.NotImplementedError, message);
  });
}

// Each name needs a function of its own, since nothing else tells which was called.
template <size_t kFirst, size_t kCount>
auto refusal(size_t index) -> void (*)() {
  if constexpr (kCount == 1) {
    return [] { refuse_call(kFirst); };
  } else {
    constexpr size_t kHalf = kCount / 2;
    return index < kFirst + kHalf ? refusal<kFirst, kHalf>(index) : refusal<kFirst + kHalf, kHalf>(index);
  }
}

bool has_prefix(std::string_view name, std::span<const std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

// Such as rb_cRactor. A function in its place would be read as a value.
bool is_named_as_variable(std::string_view name) {
  return name.starts_with("RUBY_") || (name.size() > 4 && name.starts_with("rb_") && std::isupper(name[4]) != 0);
}

// Oniguruma, which rvm has loaded, has names in common with Onigmo but not their meaning.
bool is_defined(const std::string& name) {
  const void* address = dlsym(RTLD_DEFAULT, name.c_str());
  if (address == nullptr || !has_prefix(name, kInternalPrefixes)) return address != nullptr;
  Dl_info definer = {};
  Dl_info runtime = {};
  dladdr(address, &definer);
  dladdr(reinterpret_cast<void*>(&refuse_call), &runtime);
  return definer.dli_fbase == runtime.dli_fbase;
}

}  // namespace

void supply_missing_functions(const std::string& path, const Imports& imports) {
  const auto brings_regexps = [](const std::string& library) { return library.starts_with("libonig"); };
  std::vector<std::string> wanted;
  for (const auto& [name, is_variable] : imports.names) {
    if (!has_prefix(name, kApiPrefixes) || is_defined(name)) continue;
    if ((name.starts_with("onig") || name.starts_with("Onig")) &&
        std::ranges::any_of(imports.libraries, brings_regexps))
      continue;
    if (is_variable || is_named_as_variable(name) || has_prefix(name, kInternalPrefixes) ||
        missing_names.size() + wanted.size() == kMostMissing) {
      raise_error(classes.LoadError,
                  "{} needs {}, which belongs to CRuby's insides and has no counterpart in rvm: "
                  "run this program on CRuby, or use a gem that keeps to the public C API",
                  path, name);
    }
    wanted.push_back(name);
  }
  std::vector<Definition> definitions;
  for (const std::string& name : wanted) {
    definitions.push_back({name, refusal<0, kMostMissing>(missing_names.size())});
    missing_names.push_back(name);
  }
  if (!definitions.empty()) load_stand_in_library(fmt::format("rvm-missing-{}", missing_names.size()), definitions);
}

}  // namespace rvm::capi
