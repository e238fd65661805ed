// The deadlines and descriptors that parked threads wait for, and sleeping until one of them comes about.
//
// Beginning or ending a wait costs the same however many others there are. Nothing here runs Ruby code.
#pragma once

namespace rvm {

class Thread;

// Before there is a second thread. Raises if the system has no descriptor to spare.
void prepare_for_several_waits();

// These go by the thread's `wait`, which must not change in between.
void begin_wait(Thread& thread);
void end_wait(Thread& thread);

// Makes the threads runnable whose wait may be over. If there are none and `may_block`, sleeps until there are.
void wake_finished_waits(bool may_block);
void cut_sleep_short();  // Safe in a signal handler.

void forget_all_waits();  // In the child of a fork.

}  // namespace rvm
