// The compiler from the syntax tree to stack code. One Compiler makes one Code, and starts another for each child.
//
// Its methods are spread over the files named below, by topic.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "gen/stack/builder.h"
#include "gen/stack/compile.h"
#include "gen/syntax/parse.h"

namespace rvm::stack {

// The most operands that one instruction gathers from the stack.
inline constexpr uint32_t kMostOperands = 256;

struct Local {
  uint32_t index;
  uint32_t level;
};

// What the compilers of one source text share.
struct Unit {
  const CompileOptions& options;
  syntax::Tree& tree;
  int ensure_nesting = 0;
  size_t nodes_in_ensures = 0;
  std::unordered_map<std::string_view, Local> enclosing_places = {};  // An index of `options.enclosing_locals`.
  BranchCounters branch_counters = {};
};

class Compiler {
 public:
  Compiler(Unit& unit, Compiler* parent, CodeKind kind, const syntax::Node& node);
  std::unique_ptr<Code> compile_code(syntax::Names locals, const syntax::Node* parameters, const syntax::Node* body);

 private:
  using Node = syntax::Node;
  using List = syntax::List;
  using Text = syntax::Text;

  // Whether an expression leaves its value on the stack.
  enum class Use { Value, Effect };

  // A hidden local, which is free for reuse once this goes out of scope.
  class Temporary {
   public:
    explicit Temporary(Compiler& compiler);
    Temporary(const Temporary&) = delete;
    ~Temporary() { compiler_.free_temporaries_.push_back(index_); }
    operator uint32_t() const { return index_; }

   private:
    Compiler& compiler_;
    uint32_t index_;
  };

  // A construct that a jump may leave or land in.
  struct Region {
    enum class Kind { Loop, Protected, RescueClause };

    Kind kind = Kind::Loop;
    uint32_t depth = 0;
    Label on_break{};
    Label on_next{};
    Label on_restart{};  // For `redo` or `retry`.
    bool break_has_value = false;
    uint32_t exception = 0;  // The local of a rescue clause.
    const Node* ensure = nullptr;
    uint32_t range_begin = 0;
    std::vector<Handler> ranges{};
  };

  // An assignment's target whose receiver and indices are on the stack.
  struct Place {
    const Node* target = nullptr;
    uint32_t first_slot = 0;
    uint32_t operands = 0;
    Call call{};
    std::vector<Place> parts{};  // Of a MultipleTarget.
  };

  // The enclosing method, as `super` and its block parameter need it.
  struct Method {
    const Parameters* parameters;
    const std::vector<std::string>* locals;
    uint32_t level;
  };

  // Where a pattern goes when it does not match.
  struct Mismatch {
    Label label;
    uint32_t reason = kNone;  // The local that takes an explanation, if one is wanted.
  };

  // Where `defined?` goes on finding something undefined, with nothing or one value on the stack.
  struct Undefined {
    Label bare;
    Label with_value;
  };

  // compiler.cpp
  void compile(const Node* node, Use use);
  void value(const Node* node) { compile(node, Use::Value); }
  void statements(const Node* node, Use use);
  void statements_unless_void(const Node* node, Use use);  // What has no effect and no use has no line either.
  void start_statement(const Node& node);
  bool compile_for_use(const Node& node, Use use);
  void compile_value(const Node& node);
  void finish_value(Use use);
  void set_line(syntax::Offset offset);
  int32_t line_of(const Node& node);

  // compile_counters.cpp
  bool has_counters(const Node& node) const { return unit_.options.coverage && unit_.branch_counters.contains(&node); }
  void count_arm(const Node& branching, size_t arm);
  void count_calls();
  void count_line_of_literal(const Node& node);
  void count_line_at(const Node& node);

  // compile_literals.cpp
  std::optional<uint32_t> constant_literal(const Node& node);
  Literal integer_literal(const syntax::Integer& node) const;
  Literal text_literal(Literal::Kind kind, Text text, syntax::Escapes escapes) const;
  void push_symbol(Text name);
  void push_frozen_string(Text text);
  void frozen_value(const Node* node);
  void compile_string(Text text, syntax::Escapes escapes);
  void compile_interpolation(List parts, Opcode joining = Opcode::Interpolate);
  void compile_regexp(const syntax::Regexp& node);
  void compile_range(const syntax::Range& node);
  void compile_array(List elements);
  void compile_hash(List elements);
  void begin_once(Label done);

  // compile_variables.cpp
  Local find_local(Text name) const;
  std::optional<Method> enclosing_method() const;
  bool is_lazy_block(const Node* node) const;
  void compile_variable(const Node& node);
  void push_constant_scope(const Node& node);
  void get(Local local) { out_.emit(Opcode::GetLocal, local.index, local.level); }
  void set(Local local) { out_.emit(Opcode::SetLocal, local.index, local.level); }
  void get(uint32_t index) { get({index, 0}); }
  void set(uint32_t index) { set({index, 0}); }

  // compile_assignments.cpp
  void compile_assign(const syntax::Assign& node, Use use);
  void compile_operator_assign(const syntax::OperatorAssign& node, Use use);
  void compile_multiple_assign(const syntax::Assign& node, Use use);
  void compile_named_captures(const syntax::NamedCaptures& node);
  void assign_top(const Node& target);
  Place prepare(const Node& target, std::optional<Label> if_nil = {});
  void push_operands(const Place& place);
  void load(const Place& place);
  void store(const Place& place);
  void store_result(const Place& place, Use use);
  void destructure(const Place& place);
  void push_element(size_t index, size_t splat_index, size_t count);
  void branch_if_unset(const Place& place, Label label);
  void end_safe_assignment(const Node& target, Label if_nil);

  // compile_calls.cpp
  void compile_call(const syntax::Call& node);
  bool compile_special_call(const syntax::Call& node);
  void compile_call_on_top(const syntax::Call& node);
  void branch_if_nil_receiver(const syntax::Call& node, Label label);
  void compile_super(const syntax::Super& node);
  void compile_yield(List arguments, uint16_t flags);
  void push_arguments(List arguments, const Node* block, Call& call);
  void push_keywords(List pairs, bool may_share, Call& call);
  void push_block(const Node* block, Call& call);
  void push_own_arguments(const Method& method, Call& call);
  void push_own_keywords(const Method& method, uint32_t first, Call& call);
  Call call_to(const syntax::Call& node);
  void send(Text name, uint32_t arguments, uint16_t flags = 0, uint32_t block = kNone);

  // compile_branches.cpp
  void branch(const Node* condition, bool when, Label label);
  void branch_logical(const Node* left, const Node* right, bool decisive, bool when, Label label);
  void compile_logical(const Node* left, const Node* right, bool decisive, Use use);
  void compile_if(const syntax::If& node, Use use);
  void arm_of_if(const syntax::If& node, bool truth, Use use);
  void compile_flip_flop(const syntax::FlipFlop& node);
  void compile_case(const syntax::Case& node, Use use);
  void compile_when_test(const Node* test, bool has_subject, Label body);
  void compile_case_table(const syntax::Case& node, const std::vector<Label>& bodies, Label otherwise);
  void push_outcome(Label if_false);

  // compile_jumps.cpp
  void compile_while(const syntax::While& node, Use use);
  void test_loop_first(const syntax::While& node, Label finished);
  void compile_jump(const Node& node);
  void compile_exit(const Node& node, const Node* result);
  void jump_out(size_t kept_regions, uint32_t depth, bool carries_value, std::optional<Label> label);
  std::optional<size_t> innermost(Region::Kind kind) const;

  // compile_handlers.cpp
  void compile_begin(const syntax::Begin& node, Use use);
  void compile_shared_ensure(const syntax::Begin& node, Use use);
  void compile_rescues(const syntax::Begin& node, Use use);
  void compile_rescue_clause(const syntax::Rescue& clause, uint32_t exception, Label next_clause);
  void compile_ensure_copy(const Node* body);
  void begin_protection(const Node* ensure);
  Region end_protection();
  void close_range(Region& region);
  uint32_t begin_handler(const Region& region);
  void end_handler(const Region& region, uint32_t target, uint32_t local);

  // compile_defined.cpp
  void compile_defined(const Node* operand);
  void check_defined(const Node* node, Undefined undefined, Use use);
  void check_call_defined(const syntax::Call& node, Text name, Undefined undefined, Use use);
  void test_variable_defined(const Node& node);

  // compile_patterns.cpp
  void compile_case_in(const syntax::CaseIn& node, Use use);
  void compile_match_pattern(const syntax::MatchPattern& node);
  void match(const Node& pattern, uint32_t subject, Mismatch mismatch, uint32_t array_cache = kNone);
  void match_top(const Node& pattern, Mismatch mismatch);
  void match_value(const Node* pattern, uint32_t subject, Mismatch mismatch);
  void match_array(const syntax::ArrayPattern& pattern, uint32_t subject, Mismatch mismatch, uint32_t cache);
  void match_find(const syntax::FindPattern& pattern, uint32_t subject, Mismatch mismatch, uint32_t cache);
  void match_hash(const syntax::HashPattern& pattern, uint32_t subject, Mismatch mismatch);
  void deconstruct(uint32_t subject, uint32_t array, Mismatch mismatch, uint32_t cache);
  void require_method(uint32_t subject, Text name, Mismatch mismatch);
  void require_length(uint32_t array, size_t length, bool is_exact, Mismatch mismatch);
  void require(Mismatch mismatch, Text format, std::initializer_list<uint32_t> operands);
  void raise_mismatch(uint32_t subject, uint32_t reason);

  // compile_definitions.cpp
  void declare_parameters(const syntax::Parameters& node);
  void compile_prologue(const syntax::Parameters& node);
  std::unique_ptr<Code> finish_code(const Node* body);
  uint32_t compile_block(const syntax::Block& node, const Node& whole);
  void compile_for(const syntax::For& node);
  void assign_loop_variables(const Node& target);
  void compile_at_exit(const syntax::AtExit& node);
  void compile_def(const syntax::Def& node);
  void compile_module(const Node& node, const Node& path, const Node* superclass, syntax::Names locals, Node* body);
  void compile_body(CodeKind kind, const Node& node, Text name, syntax::Names locals, syntax::Node* body);
  void run_body(CodeKind kind, const Node& node, Text name, syntax::Names locals, const Node* body);
  void compile_renaming(const Node& node);

  Unit& unit_;
  Compiler* parent_;  // Of a block: the code whose locals it sees.
  const Node& node_;
  Builder out_;
  CodeKind kind_;
  bool is_lambda_ = false;
  Label body_start_;
  uint32_t once_slots_ = 0;
  std::optional<int> last_statement_line_;
  std::vector<Region> regions_;
  std::vector<uint32_t> free_temporaries_;
};

}  // namespace rvm::stack
