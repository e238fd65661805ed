// How the members of a Struct or Data are stored.
#pragma once

#include "runtime/object/array.h"

namespace rvm {

Array* struct_members(Module& klass);  // Their names, or null if the class has none.
Symbol struct_slot_name(long index);   // The hidden variable that holds a member.

}  // namespace rvm
