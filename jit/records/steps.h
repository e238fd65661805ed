// How a record speaks of the things in a process: as a series of questions, each about the answers to earlier ones.
//
// The first answer that is a given thing makes it the next **noun**, and notes its traits. Any other answer has to be
// the same noun, or the same plain word, again. So a process in which every step holds has things that stand to each
// other just as those that the code was built for.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_set>

#include "jit/builder/request.h"
#include "jit/records/bytes.h"

namespace rvm::jit {

struct Reference {
  bool is_noun = false;
  uint64_t number = 0;  // Of the noun, or else the word itself.
};

void transfer(auto& stream, Reference& reference) { stream.fields(reference.is_noun, reference.number); }

struct Step {
  Question question = {};
  std::array<Reference, 3> operands = {};
  std::string_view text = {};  // Of a name.
  bool makes_noun = false;
  Reference answer = {};  // For a new noun, its traits.
};

void transfer(auto& stream, Step& step) {
  stream.fields(step.question, step.makes_noun, step.answer);
  for (size_t index = 0; index < step.operands.size(); ++index) {
    if (info_of(step.question).operands[index] != Sort::None) stream.fields(step.operands[index]);
  }
  if (step.question == Question::Spelled) stream.fields(step.text);
}

// Shapes are numbered apart from all else.
inline uint64_t identity_of(Word noun) { return noun.sort == Sort::Shape ? ~noun.bits : noun.bits; }

// The classes that a site has seen, in the order in which it met them.
std::vector<Module*> classes_seen_at(const Code& code, uint32_t position);

// Both have to be used while nothing is collected. The roots are the codes that a record is about.
class Recorder {
 public:
  Recorder(std::span<Code* const> roots, Knowledge& knowledge);

  // Each of these fails if it meets a thing that another process would have no way to find.
  bool add(const Premise& premise);
  std::optional<Reference> refer_to(Word word);

  std::string take_steps() { return steps_.take(); }

 private:
  std::optional<Reference> find(Word word) const;
  bool add_step(const Query& query, uint64_t answer, std::string_view text = {});
  bool describe(Word noun);
  void rely_on_source(Word word);
  bool name(Word noun);
  bool name_shape(const Shape& shape);
  bool name_by_parent(const Shape& shape);
  bool name_module(Module& module);
  bool name_by_constants(Module& module);
  bool name_by_instance(Module& klass);
  bool name_by_site(Module& klass);

  Knowledge& knowledge_;
  PlainWriter steps_;
  std::vector<Word> nouns_;
  std::map<uint64_t, uint32_t> numbers_;  // By identity.
  std::vector<Code*> fingerprinted_;
};

class Resolver {
 public:
  Resolver(std::span<Code* const> roots, Knowledge& knowledge) : roots_(roots), knowledge_(knowledge) {}

  // Stops at the first step that does not hold, and returns its question.
  std::optional<Question> check(std::string_view steps);
  // Finds what it can. A noun that is not found has the word zero.
  void search(std::string_view steps);

  std::vector<uint64_t> nouns;
  std::vector<Value> objects;  // Those of the nouns that are.
  std::vector<Dependency> dependencies;

 private:
  std::optional<Query> query_of(const Step& step) const;
  uint64_t answer(const Query& query, std::string_view text) const;
  bool holds(const Step& step, const Premise& premise) const;

  std::span<Code* const> roots_;
  Knowledge& knowledge_;
};

inline uint64_t word_for(Reference reference, std::span<const uint64_t> nouns) {
  return reference.is_noun ? nouns[reference.number] : reference.number;
}

}  // namespace rvm::jit
