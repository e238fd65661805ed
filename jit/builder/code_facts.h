// What can be told of a Code without running it.
//
// The facts are worked out for each compilation, since they include what the interpreter has noted so far.
#pragma once

#include <map>
#include <vector>

#include "runtime/interp/body.h"
#include "runtime/interp/jit_interface.h"

namespace rvm::jit {

// How much of its frame the code may need. This part is quick to work out.
class FrameNeeds {
 public:
  explicit FrameNeeds(Code& code);

  // It, or a block in it, uses `binding`, `$~` or their like.
  bool needs_env() const;
  // What `send` will reach cannot be told, and may be `eval`.
  bool may_be_inspected() const { return sends_; }
  bool uses_block() const { return names_its_block_ || needs_env() || may_be_inspected(); }

 protected:
  Body& body_;

 private:
  bool names_its_env_ = false;
  bool names_its_block_ = false;
  bool sends_ = false;
  bool is_core_;
};

class CodeFacts : public FrameNeeds {
 public:
  // The code has a body, and `is_too_large` is false.
  explicit CodeFacts(Code& code);
  static bool is_too_large(Code& code);

  // Whether the instruction, or what follows it, may read the register. A block's reads count at its call,
  // and include all that its binding shows.
  bool is_live(uint32_t position, uint32_t reg) const {
    return (live_[position * words_ + reg / 64] >> reg % 64 & 1) != 0;
  }
  bool is_written_by_blocks(uint32_t reg) const {
    return reg - 1 < written_by_blocks_.size() && written_by_blocks_[reg - 1];
  }
  // By register: whether the loop with this header, or a block that it calls, may assign it.
  std::vector<bool> assigned_in_loop(uint32_t header) const;
  bool has_handler(uint32_t position) const;
  const stack::Handler* ensure_around(uint32_t position) const;  // The innermost, or null.
  bool is_in_handler(uint32_t position) const;

  std::map<uint32_t, uint32_t> loop_ends;  // The last instruction of each loop, by its header.

 private:
  void find_loops();
  bool update_liveness(uint32_t position, const std::vector<std::vector<uint32_t>>& reads_of_blocks);

  size_t words_;
  std::vector<uint64_t> live_;
  std::vector<bool> written_by_blocks_;
};

extern FrameReaders frame_readers;

bool falls_through(rtl::Opcode origin);

}  // namespace rvm::jit
