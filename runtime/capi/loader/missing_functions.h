// What becomes of an extension's references to names of libruby that rvm does not have.
#pragma once

#include "runtime/capi/loader/elf_imports.h"

namespace rvm::capi {

// Defines each missing function to raise NotImplementedError. Raises LoadError if the extension needs CRuby's insides.
void supply_missing_functions(const std::string& path, const Imports& imports);

}  // namespace rvm::capi
