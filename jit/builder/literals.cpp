// Instructions that make objects.
#include "jit/builder/translator.h"
#include "runtime/object/array.h"

namespace rvm::jit {

std::vector<Node*> Translator::get_all(const rtl::Register* registers, size_t count) {
  std::vector<Node*> values;
  for (size_t index = 0; index < count; ++index) values.push_back(get(registers[index]));
  return values;
}

Node* Translator::literal() {
  const Value value = frame->instruction().as<format::Load>().value;
  if (value.is_heap()) learn(here(Question::LiteralAt));
  return constant(value);
}

void Translator::make_array(const format::List& insn) {
  std::vector<Node*> elements = get_all(insn.registers, insn.count);
  if (insn.count > Array::kMaxEmbedded) return execute(std::move(elements), 0);
  produce(new_array(*this, std::move(elements)));
}

void Translator::make_range(const format::Range& insn) {
  const auto end_of = [&](uint32_t index) {
    return get(index)->is(type::kNil) ? nil() : expect(get(index), type::kFixnum);
  };
  Node* first = end_of(insn.begin);
  Node* last = first != nullptr ? end_of(insn.end) : nullptr;
  if (last == nullptr) return execute({get(insn.begin), get(insn.end)});
  produce(new_range(*this, first, last, insn.exclusive != 0));
}

void Translator::make_string() {
  Node* string = add(Op::NewString, {literal()}, ExitReason::Interpreted);
  note_shape(string, RVM_SHAPE_STRING, string);
  produce(string);
}

void Translator::convert_to_array(const format::Move& insn) {
  Node* value = get(insn.source);
  const bool has_seen_others = (insn.flags & rtl::kGuessFailed) != 0 && !value->is(type::kArray);
  Node* array = has_seen_others ? nullptr : expect(value, type::kArray);
  if (array == nullptr) return execute({value});
  produce(array);
}

void Translator::make_lambda() {
  if (!frame->locals_in_env && skip_unreached()) return;
  Exposure exposure;
  Node* env = expose(*frame, exposure);
  execute({env}, kEverything, std::move(exposure));
}

}  // namespace rvm::jit
