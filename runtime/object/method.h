// Method entries, and the arguments that a native method receives.
//
// `Arguments` and a literal `Block` point into the caller's frame, so a method that keeps either copies it first.
#pragma once

#include "runtime/heap/object.h"
#include "runtime/object/symbol.h"

namespace rvm {

class Code;
class Proc;

// The block of a call: none, a Symbol, a Proc, or a literal block that is valid only until the call returns.
class Block {
 public:
  Block() = default;
  explicit Block(Value handler) : handler_(handler) {}

  explicit operator bool() const { return !handler_.is_nil(); }
  Value handler() const { return handler_; }
  RvmBlock* literal() const {
    return handler_.is_fixnum() ? reinterpret_cast<RvmBlock*>(handler_.bits() - 1) : nullptr;
  }

  // Yields, raising LocalJumpError if there is no block.
  Value yield(Values arguments) const;
  template <class... Parameters>
  Value operator()(const Parameters&... arguments) const {
    const Value values[] = {Value(arguments)..., Value()};
    return yield(Values(values, sizeof...(arguments)));
  }

  Proc* to_proc() const;  // Null if there is no block. The same Proc each time.

 private:
  Value handler_;
};

struct Arguments {
  Values values = {};
  bool has_keywords = false;  // The last value is a non-empty Hash of keywords, which the callee may keep.
  Block block = {};
};

enum class Visibility : uint8_t { Public, Protected, Private };
inline std::string_view name_of(Visibility visibility) {
  if (visibility == Visibility::Public) return "public";
  return visibility == Visibility::Private ? "private" : "protected";
}

// What a native method may do when it is given immediate values, Strings and Arrays and no block. Any may allocate
// and raise.
enum class Effects : uint8_t {
  Pure,            // Reads only its receiver and arguments.
  WritesReceiver,  // Changes only the contents of its receiver.
  Anything,        // May run Ruby code or switch threads.
  Relay,           // Does nothing but call a method that the program chose, as Method#call does.
  CallerFrame,     // Also needs its caller's variables, as `binding` does. Setting $~ does not count.
};

enum class MethodKind : uint8_t {
  Ruby,       // `code`
  Native,     // `native`
  Reader,     // of `ivar`
  Writer,     // of `ivar`
  Closure,    // define_method: `proc`, with a `code` of its own if the Proc is written in Ruby
  New,        // Class#new
  Send,       // __send__
  ProcCall,   // Proc#call
  Inherited,  // Only changes the visibility of an ancestor's method.
  Undefined,  // Ends the search.
};

struct NativeFunction {
  using Erased = void (*)();

  Value (*adapter)(Erased function, Value self, const Arguments& arguments) = nullptr;
  Erased function = nullptr;
  int8_t arity = -1;
  Effects effects = Effects::Anything;

  Value operator()(Value self, const Arguments& arguments) const { return adapter(function, self, arguments); }
};

// Immutable once it is in a method table. A Code belongs to one Method, so aliases and copies get a Code of their own.
class Method : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  Method(MethodKind kind, Symbol name, Module& owner)
      : kind(kind), name(make_permanent(name)), original_name(name), owner(&owner) {}
  void trace(Tracer& tracer);

  MethodKind kind;
  Visibility visibility = Visibility::Public;
  bool builtin = false;  // Defined by the core library, under this name or another.
  bool ruby2_keywords = false;
  bool was_warned_of_block = false;
  uint8_t occurrence = 0;  // Which appearance of its owner among the receiver's ancestors `super` goes on from.
  Symbol name;
  Symbol original_name;
  Module* owner;
  Module* original_owner = nullptr;  // Of an alias: where `super` goes on from.
  Code* code = nullptr;
  Proc* proc = nullptr;
  Symbol ivar;
  NativeFunction native;
  Value location;  // [file, line] of an attribute.
  Value derived;   // Copies that lookup has made of this entry.
};

}  // namespace rvm
