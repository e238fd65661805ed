// How the members of a Struct or Data are stored.
#pragma once

#include <optional>

#include "runtime/object/array.h"

namespace rvm {

Array* struct_members(Module& klass);  // Their names, or null if the class has none.
Symbol struct_slot_name(long index);   // The hidden variable that holds a member.

// For the other methods of Struct and Data. These raise TypeError for an object whose class has no members.
Array& members_of(Value object);
std::optional<long> member_index(Value object, Symbol name);
Array& member_values(Value object);

void define_member_methods(Module& struct_class, Module& data_class);

}  // namespace rvm
