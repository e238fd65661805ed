// From RTL and its profile to SSA, by running the code over nodes instead of values.
//
// Instructions are taken in order. A path that jumps forward waits at its target and is merged there; the end of a call
// is such a jump too, so a `break` or a `return` out of an inlined block needs nothing more.
#pragma once

#include "jit/builder/objects.h"
#include "runtime/interp/constants.h"

namespace rvm::jit {

// A call as it is being resolved: through `send` or `new` it becomes another.
struct Call {
  size_t positional_count() const { return arguments.size() - keywords.size(); }

  Node* receiver = nullptr;
  std::vector<Node*> arguments;  // The keywords' values come last.
  std::span<const Symbol> keywords = {};
  BlockSource block = {};
};

// The shapes that one piece of code will deal with.
using ShapeGroup = std::vector<ShapeId>;

class Translator : private PathBuilder {
 public:
  using PathBuilder::PathBuilder;

  bool run();

 private:
  // translator.cpp
  void enter_code(InlineFrame& root);
  void enter_loop(InlineFrame& root);
  void translate_frame(uint32_t first, uint32_t last);
  void translate(const Insn& insn);
  void produce(Node* value);  // Ends the innermost frame's instruction, as `finish_call` does any frame's.
  void finish_call(InlineFrame& caller, Node* value);
  bool skip_unreached();  // Exits, if it may.

  // control.cpp
  void jump_to(uint32_t position);
  bool leaves_unit(uint32_t position) const;
  void branch(const Insn& insn, Node* condition);
  void branch_if_given(const Insn& insn);
  void case_jump(const format::Case& insn);
  void take_arm(const CaseTable::Arm& arm);
  void leave(InlineFrame& leaving, Node* value);

  // departures.cpp
  void jump_out(const Insn& insn);
  void depart(Departure departure, Node* value);
  void enter_ensure(InlineFrame& owner, Departure departure, Node* value);
  void rethrow(const Insn& insn);
  void take_up_departures(Node* result, Node* is_undisturbed, const Exposure& exposure);

  // variables.cpp
  Node* get(uint32_t index) { return get_in(*frame, index); }
  Node* get_in(InlineFrame& owner, uint32_t index);
  void set_in(InlineFrame& owner, uint32_t index, Node* value);
  Node* load_local(Node* env, const Code& code, uint32_t index);
  void store_local(Node* env, const Code& code, uint32_t index, Node* value);
  uint32_t key_of(const Code& code);
  void access_outer(const Insn& insn);
  void access_ivar(const Insn& insn);
  void access_global(const Insn& insn);
  void get_constant(const Insn& insn);

  // literals.cpp
  std::vector<Node*> get_all(const rtl::Register* registers, size_t count);
  Node* literal();
  void make_array(const format::List& insn);
  void make_range(const format::Range& insn);
  void make_string();
  void convert_to_array(const format::Move& insn);
  void make_lambda();

  // dispatch.cpp
  void translate_call(const Insn& insn);
  Code* literal_block(const CallSite& site) { return fetch<Code*>(Question::BlockOf, frame->code, site.block_index); }
  bool resolve_block_argument(Call& call);
  std::vector<ShapeId> receiver_shapes(Node* receiver, CallSite& site, bool& is_complete);
  void dispatch(const Call& call, CallSite& site);
  void split_on_shapes(Node* value, const std::vector<ShapeGroup>& groups, bool is_complete,
                       const std::function<void(size_t group, Node* refined)>& handle);
  Method* resolve_at(CallSite& site, ShapeId shape);
  bool send_to_known_shape(Symbol name, Call call, bool sees_private);
  void call_operator(Method& method, const Call& call, const CallSite& site);

  // calls.cpp. Those that return false have done nothing visible, and leave the call to the general way.
  bool call_method(Method& method, ShapeId shape, const Call& call);
  bool call_intrinsic(Method& method, ShapeId shape, const Call& call);
  bool call_attribute(const Method& method, ShapeId shape, const Call& call);
  bool call_ruby(Method& method, const Call& call, unsigned flags);
  bool call_native(Method& method, const Call& call);
  bool construct(Method& method, ShapeId shape, const Call& call);
  bool call_proc(const Call& call);
  void call_primitive(CallSite& site);
  void call_generally();
  void execute(std::vector<Node*> operands, Areas writes = kEverything, Exposure exposure = {});

  // out_of_line.cpp
  Node* expose(InlineFrame& owner, Exposure& exposure);
  Node* pass_block(const BlockSource& block, Exposure& exposure);
  bool lacks_env(const Exposure& exposure) const { return !frame->locals_in_env && !exposure.contains(frame->depth); }
  bool is_under_handler() const;
  const CompiledSite* make_site(const Exposure& exposure, bool defers);
  void call_out(Node* call, const Exposure& exposure, Node* constructed = nullptr, bool defers = false);
  void reload_locals(const Exposure& exposure);

  // inlining.cpp
  const char* obstacle_to_inlining(Code& code, bool passes_block);
  void explain(std::string_view decision) const;
  bool should_inline(Code& code, bool passes_block);
  void inline_frame(InlineFrame callee, Node* self, const std::vector<Node*>& parameters);
  BlockSource home_block();
  void translate_yield(CallSite& site);
  bool send_to_symbol(Symbol name, const Call& call);
  bool inline_block(const BlockSource& block, const Call& call);
  bool inline_proc(const Call& call);

  std::vector<const Code*> keyed_codes_;
  bool failed_ = false;
};

// The values of the code's parameters for this call, or nothing if binding has to be left until the call is made.
std::optional<std::vector<Node*>> match_arguments(PathBuilder& builder, Code& code, const Call& call, bool strict);

// Replaces the Array that is the first argument by its elements, if it was made in this unit. False if it cannot.
bool expand_splat(PathBuilder& builder, Call& call);
// Leaves out a `**` of a parameter that no keywords were passed for. False if it cannot.
bool drop_keyword_splat(PathBuilder& builder, Call& call, bool has_block_argument);

}  // namespace rvm::jit
