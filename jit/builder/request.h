// What the builder is asked to make, and what it gives back.
//
// Building runs on the Ruby thread, and no collection may happen until the unit holds the values that it names.
#pragma once

#include <functional>
#include <optional>

#include "jit/builder/code_facts.h"
#include "jit/builder/code_size.h"
#include "jit/builder/premises.h"
#include "jit/ir/function.h"

namespace rvm::jit {

// Where a unit is entered.
struct EntryPoint {
  bool operator==(const EntryPoint&) const = default;

  Code* code = nullptr;
  bool is_lambda = false;
  std::optional<uint32_t> loop = {};  // The header of a running loop, for on-stack replacement.
  // Of a loop: the literal block that the frame is known to have, the block of that one's method, and so on.
  std::vector<Code*> blocks = {};
};

// What the builder needs to know beyond the profile.
class Knowledge {
 public:
  virtual ~Knowledge() = default;

  // In this process or an earlier one. If so, it now has a body, with what they saw in its profile.
  virtual bool has_run(Code& code) = 0;
  virtual bool needs_env(Code& code) = 0;  // Or is too large to tell.
  virtual const CodeFacts& facts_of(Code& code) = 0;
  virtual const CodeSize& size_of(Code& code) = 0;
  virtual unsigned failures_of(const Origin& origin, ExitReason reason) = 0;
  // False once methods or constants of this name have cancelled too many units.
  virtual bool is_settled(Symbol name) = 0;
  // Whether objects are suspected of keeping this shape past their set-up, and gaining variables later.
  virtual bool may_linger(ShapeId shape) = 0;
};

// How much compiled code has to keep for the program to look at. Each only ever rises.
struct Precautions {
  bool covers(const Precautions& other) const {
    return keeps_dead_locals >= other.keeps_dead_locals && makes_every_object >= other.makes_every_object &&
           frame_readers >= other.frame_readers;
  }

  bool keeps_dead_locals = false;
  bool makes_every_object = false;
  FrameReaders frame_readers = FrameReaders::UnderOwnNames;
};

struct Request {
  EntryPoint entry;
  bool speculates = true;
  bool skips_unreached_code = true;
  // Until a guess of a receiver fails, objects are taken to have left the shapes that they had while being set up.
  bool skips_early_shapes = true;
  bool expects_captures = false;
  bool keeps_dead_locals = false;  // For `binding` to find, and for the collector.
  bool is_second_tier = false;
  bool inlines = true;
  uint32_t inline_size = 0;
  uint32_t hot_inline_size = 0;
  uint32_t room = 0;                                // In nodes: past this, only blocks and trivial methods are inlined.
  std::function<void(const std::string&)> explain;  // Hears of each decision to inline or not. May be empty.
};

struct BuiltUnit {
  Function function;
  std::vector<Premise> premises;  // In the order in which they were first asked.
  std::vector<Value> objects;     // That the code refers to.
  std::vector<Code*> inlined;
  std::vector<ShapeId> skipped_shapes;  // For being early ones.
  bool keeps_locals_in_env = false;
  bool ran_out_of_room = false;
};

// Runs no Ruby code, and does not collect. False if the code's control flow is beyond the builder.
bool build_unit(const Request& request, Knowledge& knowledge, BuiltUnit& unit);

}  // namespace rvm::jit
