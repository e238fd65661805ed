// What a worker and its spawner process say to each other, over a packet socket that is the spawner's standard input.
//
//   start    argv is {kSpawnerName, folder, "keep" or "remove"}. It makes the folder and answers with an errno.
//   run      A log file's name and a Command, each word ended by NUL. It answers with the wait status.
//   kill     A single byte, ignored if nothing is running.
//   hang-up  It kills what is running, removes the folder and exits.
#pragma once

#include <cstddef>

namespace rvm::jit {

extern const char kSpawnerName[];

constexpr size_t kLargestRequest = 32 * 1024;

}  // namespace rvm::jit
