// Writing premises down as steps, and finding a way to each thing that only the profile led to.
#include <algorithm>

#include "jit/records/steps.h"
#include "jit/records/traits.h"
#include "runtime/object/module.h"

namespace rvm::jit {
namespace {

constexpr uint32_t kMostVariables = 1000;

Word object(Value value) { return {Sort::Object, value.bits()}; }

template <class T>
T* thing_in(Word word) {
  return word.sort == Sort::Object ? Value::from_bits(word.bits).try_as<T>() : nullptr;
}

// A step of these kinds says nothing of what is in the code.
bool leaves_source_aside(Question question) {
  return question == Question::ParentOf || question == Question::NeedsEnv || question == Question::Fingerprint;
}

}  // namespace

Recorder::Recorder(std::span<Code* const> roots, Knowledge& knowledge) : knowledge_(knowledge) {
  for (size_t index = 0; index < roots.size(); ++index) add_step({Question::Root, {index}}, Value(roots[index]).bits());
}

bool Recorder::add(const Premise& premise) { return add_step(premise.query, premise.answer); }

std::optional<Reference> Recorder::find(Word word) const {
  if (!is_noun(word)) return Reference{false, word.bits};
  const auto known = numbers_.find(identity_of(word));
  return known != numbers_.end() ? std::optional(Reference{true, known->second}) : std::nullopt;
}

std::optional<Reference> Recorder::refer_to(Word word) {
  if (const std::optional<Reference> known = find(word)) return known;
  return name(word) ? find(word) : std::nullopt;
}

bool Recorder::add_step(const Query& query, uint64_t answer, std::string_view text) {
  const QuestionInfo& info = info_of(query.question);
  Step step{.question = query.question, .text = text};
  for (size_t index = 0; index < step.operands.size(); ++index) {
    const Word operand{info.operands[index], query.operands[index]};
    const std::optional<Reference> reference = refer_to(operand);
    if (!reference) return false;
    step.operands[index] = *reference;
    if (!leaves_source_aside(query.question)) rely_on_source(operand);
  }

  const Word word{info.answer, answer};
  const std::optional<Reference> known = find(word);
  step.makes_noun = !known;
  step.answer = known ? *known : Reference{false, traits_of(word)};
  steps_.fields(step);
  if (!known) {
    numbers_[identity_of(word)] = static_cast<uint32_t>(nouns_.size());
    nouns_.push_back(word);
  }
  if (!leaves_source_aside(query.question)) rely_on_source(word);
  return known || describe(word);
}

void Recorder::rely_on_source(Word word) {
  Code* code = thing_in<Code>(word);
  if (code == nullptr || std::ranges::count(fingerprinted_, code) != 0) return;
  fingerprinted_.push_back(code);
  add_step({Question::Fingerprint, {word.bits}}, fingerprint_of(*code));
}

// Notes the ties that the builder follows without asking.
bool Recorder::describe(Word noun) {
  const auto note = [&](Question question) { return add_step({question, {noun.bits}}, ask({question, {noun.bits}})); };
  if (noun.sort == Sort::Shape) return note(Question::ClassOf);
  if (const Module* module = thing_in<Module>(noun)) return !module->is_singleton() || note(Question::AttachedTo);
  Code* code = thing_in<Code>(noun);
  if (code == nullptr) return true;
  // Code that keeps its environment is right either way.
  if (!knowledge_.needs_env(*code)) add_step({Question::NeedsEnv, {noun.bits}}, 0);
  return note(Question::ParentOf);
}

bool Recorder::name(Word noun) {
  if (noun.sort == Sort::Shape) return shape_table[noun.bits] != nullptr && name_shape(*shape_table[noun.bits]);
  if (noun.sort != Sort::Object) return false;
  const Value value = Value::from_bits(noun.bits);
  if (value.is_symbol()) {
    const EncodingId encoding = encoding_of(value.as_symbol());
    return is_basic(encoding) &&
           add_step({Question::Spelled, {static_cast<uint64_t>(encoding)}}, noun.bits, name_of(value.as_symbol()));
  }
  if (value == main_object()) return add_step({Question::MainObject}, noun.bits);
  return value.is<Module>() && name_module(value.as<Module>());
}

// From the nearest that is known, with a loop, since the line of its parents can be long.
bool Recorder::name_shape(const Shape& shape) {
  if (shape.ivar_count > kMostVariables) return false;
  std::vector<const Shape*> line;
  for (const Shape* each = &shape; each != nullptr && !find({Sort::Shape, each->id}); each = each->parent)
    line.push_back(each);
  return std::all_of(line.rbegin(), line.rend(), [&](const Shape* each) { return name_by_parent(*each); });
}

bool Recorder::name_by_parent(const Shape& shape) {
  if (shape.parent == nullptr) {
    return add_step({Question::RootShape, {Value(shape.klass).bits(), shape.inline_capacity}}, shape.id);
  }
  if (!shape.last_name) return add_step({Question::Frozen, {shape.parent->id}}, shape.id);
  if (shape.has_table) return add_step({Question::WithTable, {shape.parent->id}}, shape.id);
  return add_step({Question::WithVariable, {shape.parent->id, Value(shape.last_name).bits()}}, shape.id);
}

bool Recorder::name_module(Module& module) {
  const uint64_t bits = Value(module).bits();
  const size_t index = std::ranges::find(builtin_classes(), &module) - builtin_classes().begin();
  if (index < builtin_classes().size()) return add_step({Question::BuiltinClass, {index}}, bits);
  if (module.is_singleton() && add_step({Question::ClassOfObject, {module.attached.bits()}}, bits)) return true;
  return name_by_constants(module) || name_by_instance(module) || name_by_site(module);
}

bool Recorder::name_by_constants(Module& module) {
  std::vector<Premise> path;
  Module* outer = classes.Object;
  for (std::string_view rest = lasting_name_of(module); !rest.empty() && outer != nullptr;) {
    const std::string_view part = rest.substr(0, rest.find("::"));
    rest.remove_prefix(std::min(part.size() + 2, rest.size()));
    const Symbol name = intern(part);
    const Value inner = find_own_constant(*outer, name);
    path.push_back({{Question::OwnConstant, {Value(outer).bits(), Value(name).bits()}}, inner.bits()});
    outer = inner.try_as<Module>();
  }
  return outer == &module && std::ranges::all_of(path, [&](const Premise& premise) { return add(premise); });
}

bool Recorder::name_by_instance(Module& klass) {
  const auto is_instance = [&](Word noun) {
    return noun.sort == Sort::Object && shape_of(Value::from_bits(noun.bits)).klass == &klass;
  };
  const auto found = std::ranges::find_if(nouns_, is_instance);
  return found != nouns_.end() && add_step({Question::ClassOfObject, {found->bits}}, Value(klass).bits());
}

bool Recorder::name_by_site(Module& klass) {
  const uint64_t traits = traits_of(object(klass));
  for (const Code* code : fingerprinted_) {
    const Body* body = code->existing_body();
    for (uint32_t position = 0; body != nullptr && position < body->rtl.instructions.size(); ++position) {
      std::vector<Module*> alike = classes_seen_at(*code, position);
      if (std::ranges::count(alike, &klass) == 0) continue;
      std::erase_if(alike, [&](Module* other) { return traits_of(object(other)) != traits; });
      const uint64_t rank = std::ranges::find(alike, &klass) - alike.begin();
      const uint64_t wanted = traits / CallSite::kMostTargets * CallSite::kMostTargets + rank;
      return add_step({Question::ClassSeenAt, {Value(code).bits(), position, wanted}}, Value(klass).bits());
    }
  }
  return false;
}

}  // namespace rvm::jit
