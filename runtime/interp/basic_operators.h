// The core library's own operators, which instructions stand in for.
#pragma once

#include "gen/rtl/code.h"
#include "runtime/object/method.h"

namespace rvm {

// What Integer, Float or Array had under this name at start-up, if it is an operator. Core code keeps using those.
Method* original_operator(const Module& klass, Symbol name);

// Whether every object still answers `!` or `nil?` as the core library does.
bool is_universal(rtl::Operator operation);
void note_operator_change(Symbol name);

}  // namespace rvm
