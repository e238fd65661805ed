// The core library's own operators, which instructions stand in for.
//
// An instruction may do an operator itself only while lookup still finds the method that is recorded here.
#pragma once

#include <array>

#include "gen/rtl/code.h"
#include "runtime/object/method.h"

namespace rvm {

// What Integer, Float or Array had under this name at start-up, if it is an operator. Core code keeps using those.
Method* original_operator(Module& klass, Symbol name);

// Whether every object still answers `!` or `nil?` as the core library does.
bool is_universal(rtl::Operator operation);
void note_operator_change(Symbol name);

// Plain values are numbers, symbols, nil, true and false.
bool plain_values_keep_builtin(Symbol name);
// Whether trying such a conversion on a plain value fails without running Ruby code.
bool plain_values_lack(Symbol conversion);
std::array<Symbol, 3> conversion_hooks();  // What else such a try may call.

}  // namespace rvm
