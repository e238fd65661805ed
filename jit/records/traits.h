// Digests that are the same in every process: of what the builder sees in a thing without asking, and of where code is.
#pragma once

#include <string>

#include "jit/builder/request.h"

namespace rvm::jit {

// Whether the word stands for a thing that differs between processes. Any other word stands for itself.
bool is_noun(Word word);

// Two things with equal traits, of which all questions have equal answers, give the same code.
uint64_t traits_of(Word noun);

uint64_t fingerprint_of(const Code& code);

// What a record is filed under. Several codes may share a key, and equal keys prove nothing.
uint64_t key_of(const Code& code);
uint64_t key_of(const EntryPoint& entry);

// The name of a module that a constant leads to, or else nothing.
std::string_view lasting_name_of(const Module& module);

// The classes that C++ code names, in a fixed order.
std::span<Module* const> builtin_classes();

}  // namespace rvm::jit
