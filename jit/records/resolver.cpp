// Asking a record's questions of this process.
//
// A question is asked only of things whose traits and source have been found right, so it is never asked of the wrong
// kind of thing, or about an instruction that is not there.
#include <algorithm>

#include "jit/records/steps.h"
#include "jit/records/traits.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

uint64_t bits_of(Value value) { return value.bits(); }

uint64_t class_seen_at(const Code& code, uint32_t position, uint64_t wanted) {
  uint64_t rank = wanted % CallSite::kMostTargets;
  for (Module* klass : classes_seen_at(code, position)) {
    const bool is_alike =
        traits_of({Sort::Object, bits_of(klass)}) / CallSite::kMostTargets == wanted / CallSite::kMostTargets;
    if (is_alike && rank-- == 0) return bits_of(klass);
  }
  return 0;
}

// Shapes are made as they are asked for, as they would be by the program, unless the class has no room for more.
ShapeId with_variable(Shape& shape, Symbol name) {
  return shape.has_room_for(name) ? shape.with_ivar(name).id : ShapeId{RVM_SHAPE_INTERNAL};
}

}  // namespace

std::vector<Module*> classes_seen_at(const Code& code, uint32_t position) {
  std::vector<Module*> seen;
  const auto add = [&](ShapeId id) {
    const Shape* shape = shape_table[id];
    if (shape != nullptr && std::ranges::count(seen, shape->klass) == 0) seen.push_back(shape->klass);
  };
  const Insn& insn = code.instructions[position];
  if (const CallSite* site = insn.call_site()) {
    for (const CallTarget& target : site->seen()) add(target.shape);
  } else if (rtl::format_of(insn.opcode).payload == rtl::PayloadKind::Ivar) {
    for (const IvarSite::Entry& entry : insn.as<format::GetIvar>().site->seen()) add(entry.shape);
  }
  return seen;
}

std::optional<Query> Resolver::query_of(const Step& step) const {
  Query query{step.question};
  for (size_t index = 0; index < step.operands.size(); ++index) {
    query.operands[index] = word_for(step.operands[index], nouns);
    if (step.operands[index].is_noun && query.operands[index] == 0) return std::nullopt;
  }
  return query;
}

uint64_t Resolver::answer(const Query& query, std::string_view text) const {
  const auto [first, second, third] = query.operands;
  const Value subject = Value::from_bits(first);
  const auto name = [word = second] { return Value::from_bits(word).as_symbol(); };
  switch (query.question) {
    case Question::Fingerprint: return fingerprint_of(subject.as<Code>());
    case Question::NeedsEnv: return knowledge_.needs_env(subject.as<Code>());
    case Question::Root: return first < roots_.size() ? bits_of(roots_[first]) : 0;
    case Question::Spelled: return bits_of(intern(text, static_cast<EncodingId>(first)));
    case Question::BuiltinClass: return bits_of(builtin_classes()[first]);
    case Question::MainObject: return bits_of(main_object());
    case Question::OwnConstant: return bits_of(find_own_constant(subject.as<Module>(), name()));
    case Question::ClassOfObject: return bits_of(class_of(subject));
    case Question::ClassSeenAt: return class_seen_at(subject.as<Code>(), second, third);
    case Question::RootShape: return root_shape(subject.as<Module>(), second).id;
    case Question::WithVariable: return with_variable(*shape_table[first], name());
    case Question::WithTable: return shape_table[first]->with_table().id;
    case Question::Frozen: return shape_table[first]->with_frozen().id;
    default: return ask(query);
  }
}

bool Resolver::holds(const Step& step, const Premise& premise) const {
  const Word word{info_of(step.question).answer, premise.answer};
  if (step.makes_noun) return is_noun(word) && traits_of(word) == step.answer.number;
  if (word.bits != word_for(step.answer, nouns)) return false;
  // From here on its instructions may be asked about.
  if (step.question == Question::Fingerprint) Value::from_bits(premise.query.operands[0]).as<Code>().body();
  return true;
}

std::optional<Question> Resolver::check(std::string_view steps) {
  std::unordered_set<uint64_t> identities;
  for (PlainReader reader(steps); !reader.is_at_end();) {
    Step step;
    reader.fields(step);
    Premise premise{query_of(step).value_or(Query{})};
    premise.answer = answer(premise.query, step.text);
    if (!holds(step, premise)) return step.question;
    add_dependencies(premise, dependencies);
    if (!step.makes_noun) continue;
    // The code takes two nouns to be two things.
    const Word noun{info_of(step.question).answer, premise.answer};
    if (!identities.insert(identity_of(noun)).second) return step.question;
    nouns.push_back(noun.bits);
    if (noun.sort == Sort::Object) objects.push_back(Value::from_bits(noun.bits));
  }
  return std::nullopt;
}

void Resolver::search(std::string_view steps) {
  for (PlainReader reader(steps); !reader.is_at_end();) {
    Step step;
    reader.fields(step);
    if (!step.makes_noun) continue;
    const std::optional<Query> query = query_of(step);
    const uint64_t found = query ? answer(*query, step.text) : 0;
    nouns.push_back(query && holds(step, {*query, found}) ? found : 0);
  }
}

}  // namespace rvm::jit
