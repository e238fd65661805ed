// Stepping through the combinations, permutations and products of Arrays, for combinations.rb to yield.
#include <algorithm>
#include <numeric>
#include <vector>

#include "runtime/core/collection/collection.h"

namespace rvm {
namespace {

// A choice is a position for each column, and they come in the order of a dictionary.
class Choices : public Native {
 public:
  static constexpr bool kHasBarriers = true;

  enum class Rule : uint8_t { Rising, NeverFalling, Distinct, Any, Product };

  // For a product, `pool` holds an Array for each column. No other code can reach it.
  Choices(Array& pool, long length, Rule rule) : pool_(pool), rule_(rule) {
    const bool repeats = rule != Rule::Rising && rule != Rule::Distinct;
    if (rule == Rule::Product) {
      is_over_ = std::ranges::any_of(pool.values(), [](Value list) { return list.as<Array>().empty(); });
    } else {
      is_over_ = length < 0 || (length > pool.size() && (!repeats || pool.empty()));
    }
    if (is_over_) return;
    if (length > Array::kMaxLength) raise_no_memory();
    positions_.resize(length);
    if (rule == Rule::Distinct) taken_.resize(pool.size());
    fill_from(0);
  }

  void trace(Tracer& tracer) const { tracer.mark(pool_); }

  // Null after the last.
  Array* next() {
    if (is_over_) return nullptr;
    Array& choice = Array::make(std::ssize(positions_));
    for (size_t column = 0; column < positions_.size(); ++column) choice.push(list_for(column)[positions_[column]]);
    is_over_ = !advance();
    return &choice;
  }

 private:
  const Array& list_for(size_t column) const {
    return rule_ == Rule::Product ? pool_[static_cast<long>(column)].as<Array>() : pool_;
  }

  long first_free(long position) const {
    while (position < std::ssize(taken_) && taken_[position] != 0) ++position;
    return position;
  }

  void mark(long position, bool taken) {
    if (rule_ == Rule::Distinct) taken_[position] = static_cast<char>(taken);
  }

  // Gives these columns their lowest positions.
  void fill_from(size_t first) {
    long free = 0;
    for (size_t column = first; column < positions_.size(); ++column) {
      const bool follows = column > 0 && (rule_ == Rule::Rising || rule_ == Rule::NeverFalling);
      free = first_free(free);
      positions_[column] = follows ? positions_[column - 1] + (rule_ == Rule::Rising ? 1 : 0) : free;
      mark(positions_[column], true);
    }
  }

  bool advance() {
    for (size_t column = positions_.size(); column-- > 0;) {
      mark(positions_[column], false);
      const long position = first_free(positions_[column] + 1);
      const long reserved = rule_ == Rule::Rising ? static_cast<long>(positions_.size() - 1 - column) : 0;
      if (position + reserved >= list_for(column).size()) continue;
      positions_[column] = position;
      mark(position, true);
      fill_from(column + 1);
      return true;
    }
    return false;
  }

  Array& pool_;
  Rule rule_;
  bool is_over_;
  std::vector<long> positions_;
  std::vector<char> taken_;
};

template <Choices::Rule kRule>
Value begin_choices(Array& source, long length) {
  return make_internal<Choices>(Array::from(source.values()), length, kRule);
}

Value begin_product(Array& first, Array& others) {
  Array& lists = Array::of(first);
  for (long index = 0; index < others.size(); ++index) lists.push(to_array(others[index]));
  for (long index = 0; index < lists.size(); ++index) lists.set(index, Array::from(lists[index].as<Array>().values()));
  return make_internal<Choices>(lists, lists.size(), Choices::Rule::Product);
}

Value whole_product(Array& first, Array& others) {
  Array& lists = Array::make(others.size());
  for (long index = 0; index < others.size(); ++index) lists.push(to_array(others[index]));
  const double count = std::accumulate(lists.values().begin(), lists.values().end(), static_cast<double>(first.size()),
                                       [](double total, Value list) {
                                         const auto size = static_cast<double>(list.as<Array>().size());
                                         return std::min(total * size, static_cast<double>(kImpossibleLength));
                                       });
  if (count >= kImpossibleLength) raise_error(classes.RangeError, "too big to product");
  Array& rows = Array::make(static_cast<long>(count));
  auto& choices = begin_product(first, lists).as<Choices>();
  while (Array* row = choices.next()) rows.push(row);
  return rows;
}

}  // namespace

void define_array_choices() {
  using enum Choices::Rule;
  define_primitive("array_combinations", begin_choices<Rising>);
  define_primitive("array_repeated_combinations", begin_choices<NeverFalling>);
  define_primitive("array_permutations", begin_choices<Distinct>);
  define_primitive("array_repeated_permutations", begin_choices<Any>);
  define_primitive("array_products", begin_product);
  define_primitive("array_whole_product", whole_product);
  define_primitive("next_choice", [](Choices& choices) { return choices.next(); });
}

}  // namespace rvm
