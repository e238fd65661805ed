// Loading the C extensions of the installed CRuby. docs/extensions.md says how they work.
#pragma once

namespace rvm::capi {

// Defines the primitive that `require` uses. Nothing else happens until it is called.
void register_loader();

}  // namespace rvm::capi
