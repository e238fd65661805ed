// A progress bar on standard error, if that is a terminal. It leaves its line empty.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace rvm::jit {

class Progress {
 public:
  explicit Progress(size_t total) : total_(total), is_shown_(total != 0 && isatty(STDERR_FILENO) != 0) {}
  Progress(const Progress&) = delete;
  ~Progress() { draw(""); }

  void show_left(size_t left) const {
    constexpr size_t kWidth = 30;
    const size_t done = total_ - std::min(left, total_);
    const std::string bar(done * kWidth / std::max<size_t>(total_, 1), '#');
    draw(fmt::format("rvm: training [{:<{}}] {}/{} units", bar, kWidth, done, total_));
  }

 private:
  void draw(const std::string& line) const {
    if (is_shown_) std::fputs(("\r" + line + "\x1b[K").c_str(), stderr);
  }

  size_t total_;
  bool is_shown_;
};

}  // namespace rvm::jit
