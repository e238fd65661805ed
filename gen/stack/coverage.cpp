// Lists the branches of a tree, in the order and with the places that Ruby's Coverage reports.
#include "gen/stack/coverage.h"

#include "gen/syntax/characters.h"
#include "gen/syntax/parse.h"

namespace rvm::stack {
namespace {

using namespace syntax;

// The truth of a condition that does not depend on the run.
std::optional<bool> constant_truth(const Node* condition) {
  if (is_any<Nil, False>(*condition)) return false;
  if (is_number(*condition) || is_any<True, Symbol, Lambda>(*condition)) return true;
  if (const auto* both = node_cast<And>(condition)) {
    const std::optional<bool> left = both->left->is<And>() ? std::nullopt : constant_truth(both->left);
    return left == true ? constant_truth(both->right) : left;
  }
  if (const auto* either = node_cast<Or>(condition)) {
    const std::optional<bool> left = either->left->is<Or>() ? std::nullopt : constant_truth(either->left);
    return left == false ? constant_truth(either->right) : left;
  }
  return std::nullopt;
}

class BranchPlanner {
 public:
  BranchPlanner(const Source& source, CoveragePlan& plan) : source_(source), plan_(plan) {}

  void visit(const Node* node) {
    if (!node) return;
    switch (node->kind) {
      case NodeKind::If: return visit_if(node->as<If>());
      case NodeKind::While: return visit_while(node->as<While>());
      case NodeKind::Case: return visit_case<Case, When>(node->as<Case>(), "when");
      case NodeKind::CaseIn: return visit_case<CaseIn, In>(node->as<CaseIn>(), "in");
      case NodeKind::Call: return visit_call(node->as<syntax::Call>(), span_without_block(node->as<syntax::Call>()));
      case NodeKind::Assign: return visit_assignment(node->as<Assign>());
      case NodeKind::OperatorAssign: return visit_operator_assignment(node->as<OperatorAssign>());
      case NodeKind::Begin: return visit_begin(node->as<Begin>());
      case NodeKind::Defined: return;
      default: return visit_children(*node);
    }
  }

  BranchCounters counters;

 private:
  struct Arm {
    std::string_view kind;
    Span span;
  };

  void visit_children(const Node& node) {
    std::vector<const Node*> children;
    append_children(node, children);
    for (const Node* child : children) visit(child);
  }

  void add(const Node& node, std::string_view kind, Span span, const std::vector<Arm>& arms) {
    counters[&node] = plan_.next_counter;
    CoveragePlan::Branch& branch = plan_.branches.emplace_back(CoveragePlan::Branch{kind, area_of(source_, span), {}});
    for (const Arm& arm : arms) branch.arms.push_back({arm.kind, area_of(source_, arm.span), plan_.next_counter++});
  }

  static Span span_or(const Node* node, Span otherwise) { return node ? node->span : otherwise; }

  void visit_if(const If& node) {
    visit(node.condition);
    const std::optional<bool> truth = constant_truth(node.condition);
    if (truth) return visit(*truth ? node.then_branch : node.else_branch);
    const Span whole = node.span;
    if (node.unless) {
      add(node, "unless", whole,
          {{"else", span_or(node.then_branch, whole)}, {"then", span_or(node.else_branch, whole)}});
    } else {
      const Span after_condition{node.condition->span.end, node.condition->span.end};
      const Span empty_else = node.else_offset != 0 ? Span{node.else_offset, whole.end} : whole;
      add(node, "if", whole,
          {{"then", span_or(node.then_branch, after_condition)}, {"else", span_or(node.else_branch, empty_else)}});
    }
    visit(node.then_branch);
    visit(node.else_branch);
  }

  void visit_while(const While& node) {
    add(node, node.until ? "until" : "while", node.span, {{"body", span_or(node.body, node.span)}});
    visit(node.body);
    visit(node.condition);
  }

  static const Node& last_of_header(const When& clause) { return *clause.tests.back(); }
  static const Node& last_of_header(const In& clause) { return clause.guard ? *clause.guard : *clause.pattern; }

  template <class Clause>
  Span empty_body(const Clause& clause) const {
    const bool has_then = source_.text(clause.span).ends_with("then");
    return has_then ? clause.span : Span{clause.span.begin, last_of_header(clause).span.end};
  }

  template <class Choice, class Clause>
  void visit_case(const Choice& node, std::string_view kind) {
    std::vector<Arm> arms;
    for (const Node* each : node.clauses) {
      const auto& clause = each->as<Clause>();
      arms.push_back({kind, span_or(clause.body, empty_body(clause))});
    }
    Span otherwise = span_or(node.else_branch, node.span);
    if (source_.text(otherwise) == "else") otherwise.end = node.span.end;  // The parser's stand-in for no statements.
    arms.push_back({"else", otherwise});
    add(node, "case", node.span, arms);
    visit(node.subject);
    for (const Node* clause : node.clauses) visit(clause);
    visit(node.else_branch);
  }

  Span span_without_block(const syntax::Call& call) const {
    if (!call.safe || !call.block) return call.span;
    if (!call.block->is<Block>()) {
      const auto name_end = static_cast<Offset>(call.name_offset + call.name.size());
      return {call.span.begin, call.arguments.empty() ? name_end : call.arguments.back()->span.end};
    }
    Offset end = call.block->span.begin;
    while (is_space(source_.text()[end - 1])) --end;
    return {call.span.begin, end};
  }

  void visit_call(const syntax::Call& call, Span span) {
    visit(call.receiver);
    if (call.safe) add(call, "&.", span, {{"then", span}, {"else", span}});
    for (const Node* argument : call.arguments) visit(argument);
    visit(call.block);
  }

  void visit_assignment(const Assign& node) {
    const auto* call = node_cast<syntax::Call>(node.target);
    call ? visit_call(*call, node.span) : visit(node.target);
    visit(node.value);
  }

  void visit_operator_assignment(const OperatorAssign& node) {
    visit_children(*node.target);
    visit(node.value);
  }

  void visit_begin(const Begin& node) {
    visit(node.ensure);
    for (const Node* clause : node.rescues) visit(clause);
    visit(node.body);
    visit(node.else_branch);
  }

  const Source& source_;
  CoveragePlan& plan_;
};

}  // namespace

Area area_of(const Source& source, Span span) {
  const int first = source.line_at(span.begin);
  const int last = source.line_at(span.end);
  return {first, static_cast<int>(span.begin - source.line_span(first).begin), last,
          static_cast<int>(span.end - source.line_span(last).begin)};
}

BranchCounters plan_branches(const Tree& tree, CoveragePlan& plan) {
  BranchPlanner planner(tree.source, plan);
  planner.visit(tree.program);
  return std::move(planner.counters);
}

}  // namespace rvm::stack
