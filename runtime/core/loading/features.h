// Libraries and core classes that are inside the binary but cost nothing until a program wants them.
//
// `require "a"` runs the on-demand file runtime/ext/a/a.rb, and `require "a/b"` runs runtime/ext/a/b.rb, with no
// registration. They are found before anything on $LOAD_PATH.
#pragma once

#include <string_view>

namespace rvm {

class Module;

// Gives the feature a native half, which is defined just before its Ruby file, if it has one, runs.
void define_feature(const char* name, void (*define)());

bool is_builtin_feature(std::string_view name);

}  // namespace rvm
