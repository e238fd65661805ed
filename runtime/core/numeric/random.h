// Random numbers for Array#shuffle and Array#sample.
#pragma once

#include "runtime/heap/value.h"

namespace rvm {

// A number from 0 to `bound - 1`, from any object with a `rand` method, or from the default generator if it is unset.
long random_index(Value generator, long bound);

double random_float();  // As Kernel#rand without an argument.

}  // namespace rvm
