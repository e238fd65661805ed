// Stack code: one method, block, class body or file, as plain data.
//
// The operand stack has the same depth at an instruction however it is reached. Locals start as nil, except
// parameters. Locals that the compiler makes for itself have names starting with '%', which no program can see.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace rvm::stack {

enum class Opcode : uint8_t {
#define STACK(name, a, b) name,
#include "gen/stack/instructions.def"
#undef STACK
};

// What an operand is: a number, an instruction's index, or an index into the table of that name in `Code`.
enum class OperandKind : uint8_t { None, Count, Target, Local, Name, Literal, Call, Child, CaseTable };

struct Instruction {
  Opcode opcode;
  bool starts_statement = false;  // Where TracePoint's line event fires.
  int32_t line = 0;
  uint32_t a = 0;
  uint32_t b = 0;
};

struct Literal {
  enum class Kind : uint8_t {
    Integer,     // `integer`, which fits 63 bits
    BigInteger,  // `text` is an optional '-' and digits in base `integer`
    Float,       // `real`
    Symbol,      // `text` in `encoding`
    String,      // `text` in `encoding`; `integer` is 1 if copies are chilled (no frozen_string_literal comment)
    Regexp,      // `text` is the source, `encoding` the file's; `integer` holds the kRegexp* options
    Encoding,    // the Encoding named `encoding`
    Range,       // from literal `first` to literal `second`; `integer` is 1 if the end is excluded
    Rational,    // literal `first` over literal `second`
    Imaginary,   // literal `first` times i
  };

  Kind kind = Kind::Integer;
  int64_t integer = 0;
  double real = 0;
  std::string text;
  std::string encoding;
  uint32_t first = 0;
  uint32_t second = 0;
};

enum RegexpOption : uint16_t {
  kRegexpIgnoreCase = 1,
  kRegexpExtended = 2,
  kRegexpMultiline = 4,
  kRegexpNoEncoding = 32,    // n
  kRegexpUtf8 = 256,         // u
  kRegexpEucJp = 512,        // e
  kRegexpWindows31J = 1024,  // s
};

enum CallFlag : uint16_t {
  kCallFunction = 1,        // No receiver or `self.`, and the `===` of `when` and `rescue`: may call a private method.
  kCallVariable = 2,        // A bare name that could have been a local; it changes the error.
  kCallSplat = 4,           // The positional arguments are one Array, which the call neither keeps nor changes.
  kCallKeywordSplat = 8,    // The keywords are one Hash, which the call neither keeps nor changes.
  kCallBlockArgument = 16,  // The last operand is the value after `&`, not yet converted.
  kCallForwardsBlock = 32,  // Passes on the block of the enclosing method: `&`, `...`, `super`, a lazy `&block`.
  kCallImplicitSuper = 64,  // `super` without arguments.
  kCallBlockParameter = 128,  // A Yield written as `block.call(...)` on a lazy block parameter.
};

constexpr uint32_t kNone = UINT32_MAX;

struct Call {
  uint32_t name = kNone;          // Index into `names`; none for Super and Yield.
  uint32_t positional_count = 0;  // 1 with kCallSplat. Calls of over 256 arguments are compiled as splats.
  std::vector<uint32_t>
      keywords;  // Distinct names, whose values follow the positional ones. Empty with a keyword splat.
  uint16_t flags = 0;
  uint32_t block = kNone;  // The child that is the literal block.
};

// Parameters are the first locals, in the order of these fields. An optional parameter or keyword that was not passed
// is left unset: the code starts with a JumpIfGiven and the default's expression for each. Parameters to destructure
// take one hidden local each and are taken apart by that prologue too. Anonymous ones are named "*", "**" and "&".
struct Parameters {
  struct Keyword {
    bool required = false;  // Its name is that of its local.
  };

  uint32_t required = 0;
  uint32_t optional = 0;
  bool rest = false;
  uint32_t post = 0;
  std::vector<Keyword> keywords;
  bool keyword_rest = false;
  bool block = false;

  bool refuses_keywords = false;  // **nil
  bool trailing_comma = false;    // |a,|
  bool forwarding = false;        // `...`, which is *, ** and & together
  bool implicit = false;          // `it`, or _1 and its like
  // A method never assigns its block parameter, so no Proc is made on entry. `&block` is kCallForwardsBlock,
  // `block.call` a Yield, a test of it BlockGiven, and any other read the primitive `block_as_proc`.
  bool lazy_block = false;
};

// While an instruction in [begin, end) runs, what unwinds is stored in `local`, the stack is cut to `depth`, and
// `target` runs. `$!` is read from that local while an instruction in [target, target_end) runs. Inner handlers come
// first. Jumps and Leave pass no handler, so the compiler copies an ensure clause into each such way out, outside the
// ranges that it leaves.
struct Handler {
  enum class Kind : uint8_t {
    Rescue,  // Catches exceptions. Its code tests the classes, and rethrows if none matches.
    Ensure,  // Catches Break, Return and `throw` as well.
  };

  Kind kind = Kind::Rescue;
  uint32_t begin = 0;
  uint32_t end = 0;
  uint32_t target = 0;
  uint32_t target_end = 0;
  uint32_t depth = 0;
  uint32_t local = 0;
};

// For a `case` of four or more `when` values that are all Integer, Symbol or String literals.
struct CaseTable {
  struct Entry {
    uint32_t literal = 0;
    uint32_t target = 0;
  };

  std::vector<Entry> entries;  // The first of equal literals wins.
  uint32_t otherwise = 0;
};

// For the last, see declarations.h.
enum class CodeKind : uint8_t { File, Eval, Method, Block, ClassBody, ModuleBody, SingletonClassBody, Declarations };

struct Code;

// A nested code. Most code is never run and the rest is translated once, so it is kept packed as bytes, which take a
// fraction of the room, and decoded as far as it is asked for. Its Code has one address however much of it is there.
class Child {
 public:
  // What is known of it and of the blocks in it without decoding.
  enum Trait : uint8_t {
    kUsesBlock = 1,  // It yields, calls `super` or has a block parameter.
    kMayAssignOuterLocals = 2,
    kAssignsIvars = 4,
    kDeclaresMethods = 8,  // These two are set only for Declarations.
    kDeclaresSingletonMethods = 16,
  };
  static constexpr Trait kTraits[] = {kUsesBlock, kMayAssignOuterLocals, kAssignsIvars, kDeclaresMethods,
                                      kDeclaresSingletonMethods};

  // The whole code, for as long as this lives.
  class Loan {
   public:
    explicit Loan(const Child& child);
    Loan(const Loan&) = delete;
    ~Loan();
    const Code& operator*() const { return *child_.code_; }

   private:
    const Child& child_;
  };

  explicit Child(std::unique_ptr<Code> code);
  explicit Child(const char* record);

  void pack();  // Nothing may refer to its Code yet.

  std::string_view bytes() const;  // Empty unless it is packed.
  // False if no name or literal in it or its children holds this text.
  bool may_mention(std::string_view text) const { return bytes().empty() || bytes().find(text) != std::string::npos; }
  std::string_view name() const;
  bool has(Trait trait) const { return (traits_ & trait) != 0; }
  bool is_declarations() const { return has(kDeclaresMethods) || has(kDeclaresSingletonMethods); }
  void collect_assigned_ivars(std::vector<std::string_view>& names) const;
  const Code& outline() const;  // Only the fields up to `children`.
  const Code& get() const;      // The whole code, which then stays.

 private:
  void unpack() const;

  const char* record_ = nullptr;
  std::unique_ptr<char[]> own_record_;
  mutable std::unique_ptr<Code> code_;
  mutable uint32_t tables_offset_ = 0;
  mutable uint16_t loans_ = 0;
  mutable bool stays_whole_ = false;
  uint8_t traits_ = 0;
};

struct Code {
  CodeKind kind = CodeKind::File;
  std::string name;  // Of a method, class or module; otherwise empty.
  int32_t first_line = 0;
  int32_t last_line = 0;
  Parameters parameters;
  std::vector<std::string> locals;
  std::vector<Child> children;

  std::vector<Instruction> instructions;
  std::vector<std::string> names;
  std::vector<Literal> literals;
  std::vector<Call> calls;
  std::vector<Handler> handlers;
  std::vector<CaseTable> case_tables;
};

// How many values an instruction takes from the stack, and how many it leaves.
struct StackEffect {
  uint32_t pops = 0;
  uint32_t pushes = 0;
};
StackEffect stack_effect(const Code& code, const Instruction& instruction);

bool may_evaluate_strings(const Code& code);  // Leaving its children aside.
uint8_t traits_of(const Code& code);          // As Child::Trait bits.

// The text of `--dump=stack`, children included.
std::string disassemble(const Code& code);

// The form in which the core library is embedded. The bytes must outlive the code made from them.
std::string serialise(const Code& code);
std::unique_ptr<Code> deserialise(std::string_view bytes);

}  // namespace rvm::stack
