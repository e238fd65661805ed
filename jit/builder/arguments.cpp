// Matching arguments to parameters at compile time, by the rules of runtime/interp/arguments.cpp.
#include <algorithm>

#include "jit/builder/translator.h"
#include "runtime/interp/arguments.h"
#include "runtime/object/array.h"

namespace rvm::jit {
namespace {

using Nodes = std::vector<Node*>;

bool match_keywords(PathBuilder& builder, Code& code, const Call& call, Nodes& parameters) {
  const std::span<const Symbol> names = code.body().keywords;
  size_t matched = 0;
  for (size_t index = 0; index < names.size(); ++index) {
    const auto passed = std::ranges::find(call.keywords, names[index]);
    if (passed == call.keywords.end()) {
      if (code.outline().parameters.keywords[index].required) return false;
      parameters.push_back(builder.constant(Value::unset()));
    } else {
      parameters.push_back(call.arguments[call.positional_count() + (passed - call.keywords.begin())]);
      ++matched;
    }
  }
  return matched == call.keywords.size();
}

bool spread(PathBuilder& builder, const stack::Parameters& list, Nodes& positional) {
  if (positional[0]->is(type::kImmediate | type::kNumber)) return builder.relies_on_plain_values_lacking("to_ary"_sym);
  Node* array = list.optional == 0 && !list.rest ? builder.expect(positional[0], type::kArray) : nullptr;
  if (array == nullptr) return false;
  positional.clear();
  while (positional.size() < list.required) {
    positional.push_back(builder.add(Op::ArrayAt, {array, builder.integer(std::ssize(positional))}));
  }
  return true;
}

}  // namespace

// The guards fold away unless the Array has been changed since it was made.
bool expand_splat(PathBuilder& builder, Call& call) {
  Node* array = call.arguments.front()->underlying();
  if (array->op != Op::NewArray || !builder.may_guess(ExitReason::Argument)) return false;
  Node* length = builder.integer(std::ssize(array->inputs));
  builder.guard(builder.add(Op::Equal, {builder.add(Op::LoadLength, {array}), length}), ExitReason::Argument);
  Nodes elements;
  while (elements.size() < array->inputs.size())
    elements.push_back(builder.add(Op::ArrayAt, {array, builder.integer(std::ssize(elements))}));
  // A Hash at the end may be marked as keywords.
  if (!elements.empty())
    builder.guard(builder.add(Op::Not, {builder.has_shape(elements.back(), RVM_SHAPE_HASH)}), ExitReason::Argument);
  elements.insert(elements.end(), call.arguments.begin() + 1, call.arguments.end());
  call.arguments = std::move(elements);
  return true;
}

bool drop_keyword_splat(PathBuilder& builder, Call& call, bool has_block_argument) {
  const auto splat = call.arguments.end() - (has_block_argument ? 2 : 1);
  if ((*splat)->underlying()->op != Op::NewHash || !builder.may_guess(ExitReason::Argument)) return false;
  builder.guard(builder.add(Op::Equal, {builder.add(Op::HashSize, {*splat}), builder.integer(0)}),
                ExitReason::Argument);
  call.arguments.erase(splat);
  return true;
}

std::optional<Nodes> match_arguments(PathBuilder& builder, Code& code, const Call& call, bool strict) {
  const stack::Parameters& list = code.outline().parameters;
  if ((list.keyword_rest && !strict) || (list.block && !list.lazy_block)) return std::nullopt;
  Nodes positional(call.arguments.begin(), call.arguments.begin() + static_cast<ptrdiff_t>(call.positional_count()));
  const size_t least = list.required + list.post;
  if (strict) {
    if (positional.size() < least || (!list.rest && positional.size() > least + list.optional)) return std::nullopt;
  } else if (positional.size() == 1 && call.keywords.empty() && spreads_lone_array(list)) {
    if (!spread(builder, list, positional)) return std::nullopt;
  }
  if (positional.size() > Array::kMaxEmbedded) return std::nullopt;

  Nodes parameters;
  auto next = positional.begin();
  const auto take = [&] { return next != positional.end() ? *next++ : builder.nil(); };
  const auto spare = [&] { return std::max<ptrdiff_t>(positional.end() - next - list.post, 0); };
  while (parameters.size() < list.required) parameters.push_back(take());
  for (uint32_t index = 0; index < list.optional; ++index) {
    parameters.push_back(spare() > 0 ? take() : builder.constant(Value::unset()));
  }
  if (list.rest) {
    const auto first = std::exchange(next, next + spare());
    parameters.push_back(new_array(builder, {first, next}));
  }
  for (uint32_t index = 0; index < list.post; ++index) parameters.push_back(take());
  if (!match_keywords(builder, code, call, parameters)) return std::nullopt;
  if (list.keyword_rest) {
    parameters.push_back(builder.add(Op::NewHash, {}, ExitReason::Interpreted));
    builder.note_shape(parameters.back(), RVM_SHAPE_HASH, parameters.back());
  }
  return parameters;
}

}  // namespace rvm::jit
