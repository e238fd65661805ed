// All that a unit's code takes from the running program, as questions and their answers.
//
// The same list says when a unit has to be cancelled, and whether a later process may use its code. So the builder
// reads nothing of the program but through `PathBuilder::learn`, except the profile, which only steers guesses, and the
// unchanging traits of a thing, which jit/records/traits.cpp has to cover.
#pragma once

#include <array>
#include <vector>

#include "jit/deopt/sort.h"
#include "runtime/interp/jit_interface.h"

namespace rvm::jit {

enum class Question : uint8_t {
#define QUESTION(name, first, second, third, answer, text) name,
#include "jit/builder/questions.def"
#undef QUESTION
};

struct QuestionInfo {
  std::array<Sort, 3> operands;
  Sort answer;
  const char* text;
};

const QuestionInfo& info_of(Question question);

struct Query {
  auto operator<=>(const Query&) const = default;

  Question question;
  std::array<uint64_t, 3> operands = {};
};

struct Premise {
  Query query;
  uint64_t answer = 0;
};

// For all questions but those that only a record asks. It runs no Ruby code.
uint64_t ask(const Query& query);

// A premise that is looked at again whenever the assumption is in doubt.
struct Dependency {
  bool holds() const;

  Assumption assumption;
  Visibility visibility;  // Of the answer, if that is a method.
  Premise premise;
};

// Adds none for an answer that cannot change.
void add_dependencies(const Premise& premise, std::vector<Dependency>& dependencies);

// Whether it is the `new` of a Data class, which passes keywords to `initialize`.
bool makes_data(const Method& method);
Value keyword_init_of(const Module& klass);

}  // namespace rvm::jit
