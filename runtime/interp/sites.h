// What instructions remember: their inline caches, which are also the JIT's profile.
//
// A cache that rests on a lookup is listed under the name that it looked up. Changing a method or a constant resets the
// caches of that name before any more Ruby code runs, so a hit is always current. The shapes that a site has seen
// survive a reset.
#pragma once

#include <array>
#include <cstddef>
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
  OuterSlot,   // The same, past the object's own slots.
  NoSlot,      // The variable has not been set.
  HashIndex,
  KindOf,     // `object.is_a?(module)`
  HasMember,  // `module === object`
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

// What a call reads of its site. In an application, waiting for that memory is most of the cost of a call, so all that
// a site with one shape needs lies in one line of the processor's cache, and the other targets in the next.
struct CallCache {
  static constexpr size_t kMostTargets = 4;
  static constexpr size_t kLineBytes = 64;

  // The fast forms test `targets[0]`, and take these for it.
  const rtl::Register* operands = nullptr;
  Code* callee = nullptr;
  union {
    Insn* callee_start = nullptr;  // Can be fetched without waiting for `callee`.
    const NativeFunction* primitive;
  };
  Code* block = nullptr;  // Made on first use.

  uint32_t operand_count = 0;
  uint32_t table_key = 0;  // Unless zero, the global table is used under this key in place of `targets`.
  uint16_t flags = 0;
  uint8_t target_count = 0;
  uint8_t lhs_types = 0;
  uint8_t rhs_types = 0;
  bool is_specialised = false;
  bool is_positional = true;  // The operands are just the positional arguments.
  bool is_plain = false;      // Positional, and without a block.
  std::array<CallTarget, kMostTargets> targets;
};
static_assert(offsetof(CallCache, targets) + sizeof(CallTarget) == CallCache::kLineBytes);

struct alignas(CallCache::kLineBytes) CallSite : CallCache, Dependent {
  CallSite() : Dependent(Kind::Call) {}

  bool has(unsigned wanted) const { return (flags & wanted) != 0; }
  bool has_literal_block() const { return block_index != stack::kNone; }
  // A protected method still needs a look at the caller.
  bool may_call(const Method& method) const {
    return method.visibility != Visibility::Private || has(stack::kCallFunction);
  }
  std::span<CallTarget> seen() { return {targets.data(), target_count}; }

  const Shape* instance_shape = nullptr;
  std::span<const Symbol> keywords;
  Code* owner = nullptr;
  Proc* proc = nullptr;  // The first that was called here.
  uint32_t block_index = stack::kNone;
  uint16_t positional_count = 0;
  bool proc_varies : 1 = false;  // A Proc with other code has been called too.
  bool megamorphic : 1 = false;
  bool overflowed : 1 = false;  // Two fixnums gave a Bignum.
  bool is_super : 1 = false;
};
static_assert(sizeof(CallSite) == 3 * CallCache::kLineBytes);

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
