// The local variables in sight while parsing. Ruby's grammar depends on them: `a -1` subtracts only if `a` is one.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "gen/syntax/source.h"
#include "gen/syntax/table_index.h"

namespace rvm::syntax {

enum class ScopeKind { Outer, Program, Class, SingletonClass, Method, Block };

struct Scope {
  struct Variable {
    std::string_view name;
    Span declaration;
    bool used = false;
    bool reassigned = false;
  };

  ScopeKind kind = ScopeKind::Program;
  std::vector<Variable> variables;  // In order of appearance.
  TableIndex index;
  bool has_parameter_list = false;
  bool forwards_arguments = false;  // The parameters end with `...`.
  bool uses_it = false;
  int numbered_parameters = 0;  // The highest of `_1` to `_9` used.
  bool inner_uses_numbered_parameters = false;

  std::optional<uint32_t> position_of(std::string_view name) const {
    return index.find({name}, [&](uint32_t position) { return variables[position].name == name; });
  }
  bool has(std::string_view name) const { return position_of(name).has_value(); }
  Variable& variable(std::string_view name) { return variables[position_of(name).value_or(0)]; }  // It has to have it.
  bool sees_parent() const { return kind == ScopeKind::Block || kind == ScopeKind::Program; }
};

// 1 to 9 for `_1` to `_9`, and otherwise zero.
inline int parameter_number(std::string_view name) {
  return name.size() == 2 && name[0] == '_' && name[1] >= '1' && name[1] <= '9' ? name[1] - '0' : 0;
}

class Scopes {
 public:
  void push(ScopeKind kind) { stack_.emplace_back().kind = kind; }
  void pop() { stack_.pop_back(); }
  size_t depth() const { return stack_.size(); }
  Scope& current() { return stack_.back(); }
  Scope& parent() { return stack_[stack_.size() - 2]; }

  // The innermost scope in sight that has this variable, or null.
  Scope* owner_of(std::string_view name);
  bool is_variable(std::string_view name) const;
  // Adds a variable to the current scope, and says whether it was new there.
  bool add(const Scope::Variable& variable);

  // The innermost scope that is not a block.
  const Scope& home() const;
  bool inside_method() const;
  bool outer_block_uses_numbered_parameters() const;

 private:
  int index_of_owner(std::string_view name) const;

  std::deque<Scope> stack_;
};

}  // namespace rvm::syntax
