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

struct CodeEntry;
struct Shape;

// A call copies this many operands whether it has them or not, which is quicker than counting. Spare ones follow a
// body's last.
constexpr uint32_t kParametersAlwaysCopied = 2;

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

 private:
  void unlist();

  Dependent* next_ = nullptr;
  Dependent** link_ = nullptr;  // What points at this one.

 public:
  Symbol name;

 private:
  Kind kind_;
};

// How to make a call without looking at its Method. Any but the first two may decline, and leave it to the general way.
enum class Shortcut : uint8_t {
  None,
  Unlinked,   // Ruby code that had no body yet.
  Enter,      // Ruby code at `entry`, with its simple arity in `slot`.
  Native,     // Nothing quicker than calling it.
  Construct,  // `new`, with an `initialize` at `entry`. Only a site's first target has this.
  Send,

  // A Reader, or a Ruby method that does the same; then one that starts with `@ivar ||`; then a Writer.
  ReadIvar,
  ReadMemo,
  WriteIvar,
  // The same three, for a shape that has the variable inline at `slot`.
  InlineSlot,
  InlineMemo,
  InlineStore,

  Constant,  // Ruby code that only returns `constant`.
  Identity,
  IntegerEquality,  // Identity, unless the argument is a Float or in the heap.
  Not,
  IsNil,
  ArrayLength,
  ArrayStore,
  HashIndex,
  HashFetch,
  KindOf,     // `object.is_a?(module)`
  HasMember,  // `module === object`
};

struct CallTarget {
  static constexpr uint16_t kNoArity = UINT16_MAX;

  ShapeId shape = RVM_SHAPE_INTERNAL;  // In the global table, the number of a class.
  Shortcut shortcut = Shortcut::None;
  bool negated : 1 = false;  // The shortcut is that of `==`, and the call is `!=`.
  bool is_private : 1 = false;
  uint16_t slot = 0;
  Method* method = nullptr;  // Null after a reset.
  union {
    const CodeEntry* entry = nullptr;
    uint32_t ivar;  // A Symbol's id.
    RvmValue constant;
  };
};

// The kinds of operand that an operator has seen.
enum OperandType : uint8_t { kSawFixnum = 1, kSawFloat = 2, kSawBignum = 4, kSawArray = 8, kSawOther = 16 };

// What a call reads of its site. In an application, waiting for that memory is most of the cost of a call, so all that
// a site with one shape needs lies in one line of the processor's cache.
struct CallCache {
  static constexpr size_t kMostTargets = 4;
  static constexpr size_t kLineBytes = 64;

  CallTarget first;              // Always the same as `targets[0]`. The fast forms test it.
  CallTarget* targets = &first;  // Once there are two, an array of its own.
  const rtl::Register* operands = nullptr;
  union {
    Code* block = nullptr;  // Made on first use.
    const NativeFunction* primitive;
  };

  uint32_t operand_count = 0;
  uint32_t table_key = 0;  // Unless zero, the global table is used under this key in place of `targets`.
  uint16_t flags = 0;
  uint8_t target_count = 0;
  uint8_t lhs_types = 0;
  uint8_t rhs_types = 0;
  bool is_specialised = false;
  bool is_positional = true;  // The operands are just the positional arguments.
  bool is_plain = false;      // Positional, and without a block.
};
static_assert(sizeof(CallCache) == CallCache::kLineBytes);

struct alignas(CallCache::kLineBytes) CallSite : CallCache, Dependent {
  CallSite() : Dependent(Kind::Call) {}
  ~CallSite() {
    if (targets != &first) delete[] targets;
  }

  bool has(unsigned wanted) const { return (flags & wanted) != 0; }
  bool has_literal_block() const { return block_index != stack::kNone; }
  // A protected method still needs a look at the caller.
  bool may_call(const CallTarget& target) const { return !target.is_private || has(stack::kCallFunction); }
  std::span<CallTarget> seen() const { return {targets, target_count}; }
  std::span<const Symbol> keywords() const {
    if (has(stack::kCallKeywordSplat)) return {};
    return {keyword_names, operand_count - positional_count - (has(stack::kCallBlockArgument) ? 1 : 0)};
  }

  bool proc_varies : 1 = false;  // A Proc with other code has been called too.
  bool megamorphic : 1 = false;
  bool overflowed : 1 = false;  // Two fixnums gave a Bignum.
  bool is_super : 1 = false;
  uint32_t block_index = stack::kNone;
  uint32_t positional_count = 0;
  const Symbol* keyword_names = nullptr;
  Code* owner = nullptr;
  Proc* proc = nullptr;  // The first that was called here.
};
static_assert(sizeof(CallSite) == 2 * CallCache::kLineBytes);

struct IvarSite {
  static constexpr size_t kMostShapes = 4;

  struct Entry {
    ShapeId shape;
    ShapeId next_shape;  // After an assignment.
    uint32_t index;      // As Shape::index_of gives it.
    bool is_inline;
  };

  std::span<const Entry> seen() const { return {entries.data(), entry_count}; }
  void remember(ShapeId before, const Shape& after);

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
