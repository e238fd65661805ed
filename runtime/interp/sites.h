// What instructions remember: their inline caches, which are also the JIT's profile.
//
// A cache that rests on a lookup is listed under the name that it looked up. Changing a method or a constant resets the
// caches of that name before any more Ruby code runs, so a hit is always current. The shapes that a site has seen
// survive a reset.
#pragma once

#include <array>
#include <memory>
#include <string_view>
#include <unordered_map>

#include "runtime/interp/instruction.h"
#include "runtime/object/method.h"

namespace rvm {

struct Shape;

class Dependent {
 public:
  enum class Kind : uint8_t { Call, Constant, Case };

  explicit Dependent(Kind kind) : kind_(kind) {}
  Dependent(const Dependent&) = delete;
  Dependent& operator=(const Dependent&) = delete;
  ~Dependent() { unlist(); }

  void depend_on(Symbol looked_up);
  void reset();

  Insn* instruction = nullptr;
  Symbol name;

 private:
  void unlist();

  Kind kind_;
  Dependent* next_ = nullptr;
  Dependent** link_ = nullptr;  // What points at this one.
};

// Calls that need no frame.
enum class Shortcut : uint8_t {
  None,
  Identity,
  IntegerEquality,  // Identity, unless the argument is a Float or in the heap.
  ArrayLength,
  ArrayStore,
  InlineSlot,  // A Reader or Writer whose variable is at `slot`.
};

struct CallTarget {
  ShapeId shape = RVM_SHAPE_INTERNAL;
  Shortcut shortcut = Shortcut::None;
  bool negated = false;  // The shortcut is that of `==`, and the call is `!=`.
  uint16_t slot = 0;
  Method* method = nullptr;  // Null after a reset.
};

// The kinds of operand that an operator has seen.
enum OperandType : uint8_t { kSawFixnum = 1, kSawFloat = 2, kSawBignum = 4, kSawArray = 8, kSawOther = 16 };

struct CallSite : Dependent {
  static constexpr size_t kMostTargets = 4;

  CallSite() : Dependent(Kind::Call) {}

  bool has(unsigned wanted) const { return (flags & wanted) != 0; }
  bool has_literal_block() const { return block_index != stack::kNone; }
  // Whether the operands are just the positional arguments.
  bool is_positional() const {
    return keywords.empty() && !has(stack::kCallSplat | stack::kCallKeywordSplat | stack::kCallBlockArgument);
  }
  // A protected method still needs a look at the caller.
  bool may_call(const Method& method) const {
    return method.visibility != Visibility::Private || has(stack::kCallFunction);
  }
  std::span<CallTarget> seen() { return {targets.data(), target_count}; }

  // The fast forms test `targets[0]`, and take these for it.
  const rtl::Register* operands = nullptr;
  Code* callee = nullptr;
  Code* block = nullptr;  // Made on first use.
  const Shape* instance_shape = nullptr;
  std::array<CallTarget, kMostTargets> targets;
  uint8_t target_count = 0;
  bool megamorphic = false;
  bool uses_global_table = false;  // In place of `targets`.
  bool is_specialised = false;

  uint8_t lhs_types = 0;
  uint8_t rhs_types = 0;
  bool overflowed = false;  // Two fixnums gave a Bignum.

  bool is_super = false;
  bool is_plain = false;  // Positional, and without a block.
  uint16_t flags = 0;
  uint32_t operand_count = 0;
  uint32_t positional_count = 0;
  uint32_t block_index = stack::kNone;
  std::vector<Symbol> keywords;
  Code* owner = nullptr;
  const NativeFunction* primitive = nullptr;
  Proc* proc = nullptr;  // The first that was called here, and whether one with other code has been.
  bool proc_varies = false;
};

struct IvarSite {
  static constexpr size_t kMostShapes = 4;

  struct Entry {
    ShapeId shape;
    ShapeId next_shape;  // After an assignment.
    uint32_t index;      // As Shape::index_of gives it.
    bool is_inline;
  };

  std::span<const Entry> seen() const { return {entries.data(), entry_count}; }

  Symbol name;
  uint8_t entry_count = 0;
  bool megamorphic = false;
  std::array<Entry, kMostShapes> entries;
};

struct ConstantSite : Dependent {
  ConstantSite() : Dependent(Kind::Constant) {}

  Value value = Value::unset();
  Value scope = Value::unset();  // What stood before the `::`.
  bool scope_varies = false;
};

struct CaseTable : Dependent {
  struct Arm {
    int32_t distance = 0;
    bool taken = false;
  };

  CaseTable() : Dependent(Kind::Case) {}

  // Null if the `===` tests have to decide.
  Arm* find(Value subject);
  bool is_usable();
  template <class Visit>
  void each_arm(const Visit& visit) const {
    for (const auto& entry : immediates) visit(entry.second);
    for (const auto& entry : strings) visit(entry.second);
    visit(otherwise);
  }

  std::unordered_map<RvmValue, Arm> immediates;
  std::unordered_map<std::string_view, Arm> strings;  // ASCII only.
  Arm otherwise;
  bool has_other_strings = false;
  bool fell_through = false;
  bool saw_string = false;
  bool checked = false;  // That `===` is still built in.
  Code* owner = nullptr;
};

// The profile of `&:name` blocks: the shape that this one has been called on, unless there were none or several.
void note_receiver_of_symbol_block(Symbol name, ShapeId shape);
ShapeId only_receiver_of_symbol_block(Symbol name);

}  // namespace rvm
