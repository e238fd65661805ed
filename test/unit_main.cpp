// The entry point of the C++ unit tests under Catch2 2, whose runner is slow to compile. Catch2 3 has it in a library.

#define CATCH_CONFIG_MAIN
#include "test/support/catch.h"
