// All the open IOs, and what becomes of their buffered output when the process forks, starts a program or ends, or
// when they are no longer reachable.
#pragma once

#include <list>

namespace rvm {

class IO;

// An open IO is in one of these two. It moves to the second when it first buffers output.
std::list<IO*>& unbuffered_streams();
std::list<IO*>& buffering_streams();

// Waits for $stdout and $stderr. The others keep what they cannot write at once, errors included, for later.
void flush_before_child();
// In the child of a fork: the parent will write that.
void forget_inherited_output();
// Before the program ends or is replaced. Raises if output is lost.
void finish_all_output();

}  // namespace rvm
