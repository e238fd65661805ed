// Code: a method, block, class body or file in one lexical scope, with its RTL, caches and profile.
//
// Several may be made from the same stack code, since a class body or a `def` can run more than once. Making one is
// cheap: its RTL and its children are made on first use.
#pragma once

#include <memory>
#include <vector>

#include "gen/stack/code.h"
#include "runtime/object/method.h"
#include "runtime/object/symbol.h"

namespace rvm {

struct Body;
struct Insn;

// One compiled file or eval string.
class Script : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  std::unique_ptr<stack::Code> code;
  std::string path;
  std::string absolute_path;  // Empty for an eval.
  EncodingId encoding = EncodingId::Utf8;
  bool required = false;    // By `require` or `load`, which changes its label.
  bool is_unnamed = false;  // An eval that was given no file name.
  bool is_hidden = false;   // Backtraces show its methods as native ones.
  bool core = false;        // Part of the core library: its methods pass for native ones.
};

// One level of Module.nesting. Immutable: `using` gives its code a new one.
class Scope : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  Scope(Module& module, Scope* parent) : module(&module), parent(parent) {
    if (parent != nullptr) refinements = parent->refinements;
  }
  void trace(Tracer& tracer);

  Module* module;                    // Object at the top level.
  Scope* parent;                     // Null at the top level.
  bool is_of_instance_eval = false;  // It adds to the lookup of constants, but not to that of class variables.
  Value refinements;                 // Nil, or an Array of the active Refinement modules, the latest first.
};

// What a Code is entered through when compiled: a function that takes the Code, self, the method's block or the
// block's outer environment, and then the parameters.
using CompiledEntry = void (*)();

// The usual kind of parameter list, which positional arguments fill from the left: required parameters, optional ones,
// perhaps a rest, and then only optional keywords.
struct ParametersInOrder {
  bool takes(uint32_t count) const { return applies && count >= required && (count <= named || has_rest); }

  bool applies = false;
  bool has_rest = false;
  bool spreads_lone_array = false;
  uint8_t required = 0;
  uint8_t named = 0;  // With the optional ones.
};

// What a call reads of its callee. It lies just before the instructions, so that one wait for memory brings both.
struct CodeEntry {
  Insn* instructions() const { return reinterpret_cast<Insn*>(const_cast<CodeEntry*>(this + 1)); }
  const void* first_site() const { return reinterpret_cast<const char*>(this) + sites_offset; }

  Code* code;
  uint32_t frame_bytes;
  uint32_t local_count;
  uint32_t parameter_count;
  uint32_t sites_offset;
  ParametersInOrder in_order;
};

class Code : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  // `parent` is the code around a block or eval. `source` may be null if `lazy_source` is given.
  Code(Script& script, const stack::Code* source, const stack::Child* lazy_source, Scope& scope, Code* parent);
  ~Code();
  void trace(Tracer& tracer);

  // Unpacks the stack code for good. `outline` is the same object, without its instructions and their tables.
  const stack::Code& source() const { return lazy_source_ != nullptr ? lazy_source_->get() : *source_; }
  const stack::Code& outline() const { return source_ != nullptr ? *source_ : lazy_source_->outline(); }
  const stack::Child* packed_source() const { return lazy_source_; }  // Null for a file or an eval.
  bool uses_block() const { return lazy_source_ != nullptr && lazy_source_->has(stack::Child::kUsesBlock); }
  Script& script() const { return *script_; }
  Scope& scope() const { return *scope_; }
  void set_scope(Scope& scope);
  Code* parent() const { return parent_; }
  bool is_core() const { return script_->core; }
  Symbol intern_name(std::string_view name) const { return intern(name, script_->encoding); }

  // The method that this code, or the code around it, is the body of. Null outside any.
  Method* method() const;
  void set_method(Method& method);
  Code& copy() const;                 // With fresh caches and no method.
  Code& copy_in(Scope& scope) const;  // The same, in another scope.
  bool is_copy_of(const Code& other) const { return origin_ == other.origin_; }
  Code& block(uint32_t child);                            // The same each time.
  Code& instantiate(uint32_t child, Scope& scope) const;  // A new method or class body each time.

  std::string label() const;  // As backtraces have it: "block (2 levels) in Foo#bar".
  int line_at(const Insn* instruction) const;

  Body& body() { return instructions != nullptr ? *body_ : make_body(); }  // Translates to RTL on first use.
  Body* existing_body() const { return body_.get(); }

  const CodeEntry& entry() const { return reinterpret_cast<const CodeEntry*>(instructions)[-1]; }

  // Set with the body.
  Insn* instructions = nullptr;
  uint32_t frame_bytes = 0;
  uint32_t local_count = 0;
  uint32_t parameter_count = 0;
  int32_t simple_arity = -1;  // If all parameters are required and positional, their number.
  ParametersInOrder in_order;
  int32_t countdown = 0;  // Calls until the JIT hears of this code. Without a JIT, not all are counted.
  bool compiled_as_lambda = false;
  CompiledEntry compiled = nullptr;
  CompiledEntry direct_entry = nullptr;  // `compiled`, or else a function of that type which interprets.

  Module* definee = nullptr;  // Of a method that was defined inside class_eval: where a nested `def` goes.
  HeapObject* jit = nullptr;  // The JIT's record of this code.

 private:
  Body& make_body();

  Script* script_;
  const stack::Code* source_;
  const stack::Child* lazy_source_;
  Scope* scope_;
  Code* parent_;
  Method* method_ = nullptr;
  uint64_t origin_;  // Shared with its copies, but not with the code of another run of the same `def`.
  std::unique_ptr<Body> body_;
};

}  // namespace rvm
