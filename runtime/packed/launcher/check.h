// Checking the whole file against its checksum.
//
// That takes a third as long as the runtime needs to start, so a child process does it meanwhile. None of the program
// runs before the verdict. If the damage makes the runtime crash first, that too ends in the verdict.
#pragma once

#include <cstddef>

namespace rvm::packed {

constexpr int kCannotRun = 126;

// The head of the file is checked at once, and so is all of it where no process can be made.
void start_check(long file, size_t size, void (*report_damage)());
// Ends the process if the file is damaged.
void finish_check();

}  // namespace rvm::packed
