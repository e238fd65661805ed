#include "jit/records/traits.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "runtime/interp/env.h"
#include "runtime/object/module_details.h"
#include "runtime/object/range.h"
#include "runtime/object/string.h"

namespace rvm::jit {
namespace {

uint64_t digest_of(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

template <class... Parts>
uint64_t digest_of_numbers(const Parts&... parts) {
  const uint64_t words[] = {static_cast<uint64_t>(parts)...};
  return XXH3_64bits(words, sizeof words);
}

uint64_t traits_of(Symbol name) { return name ? digest_of_numbers(digest_of(name_of(name)), encoding_of(name)) : 0; }

size_t builtin_index_of(const Module& module) {
  return std::ranges::find(builtin_classes(), &module) - builtin_classes().begin();
}

uint64_t traits_of(const Module& module) {
  constexpr int kMostRelatives = 8;
  uint64_t traits = 0;
  const Module* each = &module;
  // Its relatives count only to tell apart the classes that have no name.
  for (int count = 0; each != nullptr && count < kMostRelatives; ++count) {
    traits = digest_of_numbers(traits, each->role, builtin_index_of(*each), digest_of(lasting_name_of(*each)));
    if (!lasting_name_of(*each).empty()) break;
    each = each->is_singleton() ? each->attached.try_as<Module>() : each->superclass;
  }
  return traits;
}

// The builder knows a built-in method by its owner and its name.
uint64_t traits_of(const Method& method) {
  const Module& first_owner = method.original_owner != nullptr ? *method.original_owner : *method.owner;
  const uint64_t owners = method.builtin ? digest_of_numbers(traits_of(*method.owner), traits_of(first_owner)) : 0;
  return digest_of_numbers(method.kind, method.visibility, method.builtin, method.ruby2_keywords, method.native.effects,
                           traits_of(method.name), traits_of(method.original_name), traits_of(method.ivar),
                           method.code != nullptr, owners, makes_data(method));
}

uint64_t traits_of(const Code& code) {
  return digest_of_numbers(code.is_core(), code.script().encoding, code.scope().refinements.is_nil());
}

uint64_t traits_of(const Shape& shape) {
  uint64_t names = 0;
  for (const Shape* each = &shape; each != nullptr; each = each->parent) {
    if (each->last_name) names = digest_of_numbers(names, digest_of(name_of(each->last_name)));
  }
  return digest_of_numbers(names, shape.inline_capacity, shape.frozen, shape.has_table, type_of_shape(shape.id));
}

// The first number keeps one kind of thing from passing for another.
uint64_t traits_of(Value value) {
  if (value.is_symbol()) return digest_of_numbers(1, traits_of(value.as_symbol()));
  if (const auto* code = value.try_as<Code>()) return digest_of_numbers(2, traits_of(*code));
  if (const auto* method = value.try_as<Method>()) return digest_of_numbers(3, traits_of(*method));
  if (const auto* module = value.try_as<Module>()) return digest_of_numbers(4, traits_of(*module));
  if (const auto* proc = value.try_as<Proc>()) return digest_of_numbers(5, proc->lambda, proc->code != nullptr);
  const uint64_t float_bits = value.is_float() ? std::bit_cast<uint64_t>(value.as_float()) : 0;
  return digest_of_numbers(6, type_of(value), value.is<Range>(), float_bits);
}

bool may_name_file(std::string_view text, std::string_view own_path) {
  return text.find(".rb") != text.npos || text.find(own_path) != text.npos;
}

// `__FILE__`, and the messages that Forwardable writes into its methods, change when a program moves or is packed. A
// unit takes a String literal from the running code, and relies on nothing of its text.
uint64_t digest_without_paths(const stack::Code& source, std::string_view own_path) {
  const std::string bytes = stack::serialise(source);
  const std::unique_ptr<stack::Code> copy = stack::deserialise(bytes);
  uint64_t children = 0;
  for (const stack::Child& child : copy->children)
    children = digest_of_numbers(children, digest_of(child.name()), digest_without_paths(child.get(), own_path));
  copy->children.clear();
  for (stack::Literal& literal : copy->literals) {
    if (literal.kind == stack::Literal::Kind::String && may_name_file(literal.text, own_path)) literal.text.clear();
  }
  return digest_of_numbers(digest_of(stack::serialise(*copy)), children);
}

}  // namespace

bool is_noun(Word word) {
  switch (word.sort) {
    case Sort::Object: return Value::from_bits(word.bits).is_heap() || Value::from_bits(word.bits).is_symbol();
    case Sort::Shape: return word.bits >= RVM_FIXED_SHAPES;
    case Sort::Address: return word.bits != 0;
    default: return false;
  }
}

uint64_t traits_of(Word noun) {
  if (noun.sort == Sort::Object) return traits_of(Value::from_bits(noun.bits));
  return noun.sort == Sort::Shape ? traits_of(*shape_table[noun.bits]) : 0;
}

uint64_t fingerprint_of(const Code& code) {
  const std::string_view packed = code.packed_source() != nullptr ? code.packed_source()->bytes() : "";
  const std::string serialised = packed.empty() ? stack::serialise(code.source()) : "";
  const std::string_view bytes = packed.empty() ? serialised : packed;
  const std::string& path = code.script().path;
  return may_name_file(bytes, path) ? digest_without_paths(code.source(), path) : digest_of(bytes);
}

// Code that is evaluated or copied into many methods has a profile in each.
uint64_t key_of(const Code& code) {
  const Method* method = code.method();
  if (method == nullptr) return fingerprint_of(code);
  return digest_of_numbers(fingerprint_of(code), traits_of(method->name), traits_of(*method->owner));
}

uint64_t key_of(const EntryPoint& entry) {
  uint64_t key = digest_of_numbers(entry.is_lambda, entry.loop.value_or(UINT32_MAX));
  if (entry.blocks.empty()) return key;
  key = digest_of_numbers(key, fingerprint_of(*entry.code));
  for (const Code* block : entry.blocks) key = digest_of_numbers(key, fingerprint_of(*block));
  return key;
}

std::string_view lasting_name_of(const Module& module) {
  return module.details->name_is_permanent ? module.details->name->view() : "";
}

std::span<Module* const> builtin_classes() {
  return {reinterpret_cast<Module* const*>(&classes), sizeof classes / sizeof(void*)};
}

}  // namespace rvm::jit
