// The calls by which a source file refers to others, found without running it.
#pragma once

#include <string>

#include "runtime/heap/value.h"

namespace rvm::packer {

// An Array of [method, line, is_optional, is_certain, arguments], or a String with the syntax error.
//
// A call is optional if a LoadError from it is rescued, or if it depends on the platform. It is certain if loading the
// file runs it. Adding to the load path counts as the method `load_path`. Each argument is an expression, in which
// variables have been replaced by what was last assigned to them:
//
//   a String       itself, also for a Symbol         [:join, *parts]                     an interpolation
//   nil            anything                          [:any, *choices]                    an Array, or two branches
//   [:file]        __FILE__ or $0                    [:call, name, receiver, *arguments]
//   [:self]        no receiver                       [:constant, name]
//   [:keyword, name, value]
Value find_references(const std::string& path, std::string_view source);

}  // namespace rvm::packer
