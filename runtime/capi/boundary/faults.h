// What happens when C code faults: a write to a tracked page goes on, a full stack raises, and a crash is reported.
#pragma once

#include <string>

namespace rvm::capi {

void start_catching_faults();

// Prints the reason, the extension that is to blame and the Ruby backtrace, and aborts.
[[noreturn]] void report_crash(const std::string& reason);
void note_extension(const std::string& path);  // So that it can be blamed.

}  // namespace rvm::capi
