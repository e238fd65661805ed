// The general way to make a site's call, for the interpreter and for compiled code. The results are those of invoke.h.
#pragma once

#include "runtime/interp/invoke.h"
#include "runtime/interp/sites.h"

namespace rvm {

// `operands` are the values of the site's operands, and may be overwritten. `block` is the literal or forwarded block.
Value begin_site_call(CallSite& site, Value caller_self, Value receiver, Value* operands, Block block);
// False for `block.call` once a program has replaced or refined Proc#call.
bool is_plain_yield(const CallSite& site);
Value begin_site_yield(CallSite& site, Block block, Value* operands);

// The block that the value after `&` stands for. May run Ruby code.
Block block_from_argument(Value argument);

Code& literal_block_of(CallSite& site);
const NativeFunction& primitive_of(CallSite& site);

}  // namespace rvm
