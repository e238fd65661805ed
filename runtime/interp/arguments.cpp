#include "runtime/interp/arguments.h"

#include <algorithm>
#include <memory>

#include "runtime/interp/body.h"
#include "runtime/interp/convert.h"
#include "runtime/object/array.h"
#include "runtime/object/error.h"
#include "runtime/object/hash.h"
#include "runtime/object/symbol_map.h"

namespace rvm {
namespace {

constexpr size_t kMostKeywordsToScan = 64;

class Binder {
 public:
  Binder(Frame& frame, const Passed& passed, BindingRules rules)
      : code_(frame.env.code()),
        list_(code_.outline().parameters),
        locals_(frame.env.own_registers() + Env::kFirstLocal),
        passed_(passed),
        rules_(rules) {}

  void bind() {
    separate_keywords();
    if (rules_.strict) {
      check_count();
    } else {
      spread();
    }
    bind_positional();
    if (takes_keywords()) bind_keywords();
    if (list_.block && !list_.lazy_block) *locals_ = Value::or_nil(passed_.block.to_proc());
  }

 private:
  bool takes_keywords() const { return !list_.keywords.empty() || list_.keyword_rest; }
  bool has_keywords() const { return passed_.has_keywords || !passed_.keyword_names.empty(); }

  void separate_keywords() {
    positional_ = passed_.values;
    if (!has_keywords()) return;
    if (list_.refuses_keywords) raise_error(classes.ArgumentError, "no keywords accepted");
    if (!takes_keywords()) {
      positional_ = with_keyword_hash(passed_).values;
      if (rules_.ruby2_keywords && list_.rest) positional_.back().as<Hash>().ruby2_keywords = true;
    } else if (passed_.has_keywords) {
      keyword_hash_ = &positional_.back().as<Hash>();
      positional_ = positional_.first(positional_.size() - 1);
    }
  }

  void check_count() const {
    const size_t least = list_.required + list_.post;
    const size_t given = positional_.size();
    if (given >= least && (list_.rest || given <= least + list_.optional)) return;
    std::string expected = std::to_string(least);
    if (list_.rest) {
      expected += '+';
    } else if (list_.optional != 0) {
      expected += fmt::format("..{}", least + list_.optional);
    }
    raise_error(classes.ArgumentError, "wrong number of arguments (given {}, expected {}{})", given, expected,
                describe_required_keywords());
  }

  std::string describe_required_keywords() const {
    std::string names;
    int count = 0;
    for (size_t index = 0; index < list_.keywords.size(); ++index) {
      if (!list_.keywords[index].required) continue;
      names += fmt::format("{}{}", count++ == 0 ? "" : ", ", name_of(code_.body().keywords[index]));
    }
    return count == 0 ? "" : fmt::format("; required keyword{}: {}", count == 1 ? "" : "s", names);
  }

  bool has_only_required() const {
    return list_.optional == 0 && !list_.rest && !list_.block && !list_.refuses_keywords && !takes_keywords();
  }

  void spread() {
    if (positional_.size() != 1 || has_keywords() || !spreads_lone_array(list_)) return;
    if (passed_.had_empty_keywords && !has_only_required()) return;
    if (const Array* array = try_to_array(positional_[0])) positional_ = array->values();
  }

  Value take() {
    if (positional_.empty()) return Value::nil();
    const Value first = positional_.front();
    positional_ = positional_.subspan(1);
    return first;
  }

  void bind_positional() {
    for (uint32_t index = 0; index < list_.required; ++index) *locals_++ = take();
    for (uint32_t index = 0; index < list_.optional; ++index) {
      *locals_++ = positional_.size() > list_.post ? take() : Value::unset();
    }
    if (list_.rest) {
      const size_t count = positional_.size() - std::min<size_t>(positional_.size(), list_.post);
      *locals_++ = Array::from(positional_.first(count));
      positional_ = positional_.subspan(count);
    }
    for (uint32_t index = 0; index < list_.post; ++index) *locals_++ = take();
  }

  Value* local_for(Symbol keyword) {
    const std::span<const Symbol> names = code_.body().keywords;
    if (names.size() <= kMostKeywordsToScan) {
      const auto found = std::ranges::find(names, keyword);
      return found != names.end() ? locals_ + (found - names.begin()) : nullptr;
    }
    if (!keyword_locals_) {
      keyword_locals_ = std::make_unique<SymbolMap<Value*>>();
      for (size_t index = 0; index < names.size(); ++index) (*keyword_locals_)[names[index]] = locals_ + index;
    }
    Value** local = keyword_locals_->find(keyword);
    return local != nullptr ? *local : nullptr;
  }

  void bind_keyword(Value key, Value value) {
    if (Value* local = key.is_symbol() ? local_for(key.as_symbol()) : nullptr) {
      *local = value;
      return;
    }
    if (others_ == nullptr) others_ = &Hash::make();
    others_->store(key, value);
  }

  void bind_keywords() {
    const size_t count = list_.keywords.size();
    std::fill_n(locals_, count, Value::unset());
    if (keyword_hash_ != nullptr && count == 0) {
      others_ = keyword_hash_;
    } else if (keyword_hash_ != nullptr) {
      for (const auto& entry : *keyword_hash_) bind_keyword(entry.key, entry.value);
    }
    for (size_t index = 0; index < passed_.keyword_names.size(); ++index) {
      bind_keyword(passed_.keyword_names[index], passed_.keyword_values[index]);
    }
    check_missing_keywords();
    locals_ += count;
    if (list_.keyword_rest) {
      *locals_++ = others_ != nullptr ? *others_ : Hash::make();
    } else if (others_ != nullptr) {
      Array& unknown = Array::make();
      for (const auto& entry : *others_) unknown.push(entry.key);
      raise_keyword_error("unknown", unknown);
    }
  }

  void check_missing_keywords() const {
    Array* missing = nullptr;
    for (size_t index = 0; index < list_.keywords.size(); ++index) {
      if (!list_.keywords[index].required || !locals_[index].is_unset()) continue;
      if (missing == nullptr) missing = &Array::make();
      missing->push(code_.body().keywords[index]);
    }
    if (missing != nullptr) raise_keyword_error("missing", *missing);
  }

  Code& code_;
  const stack::Parameters& list_;
  Value* locals_;  // The next one to bind.
  const Passed& passed_;
  BindingRules rules_;
  Values positional_;
  Hash* keyword_hash_ = nullptr;
  Hash* others_ = nullptr;
  std::unique_ptr<SymbolMap<Value*>> keyword_locals_;
};

}  // namespace

void raise_keyword_error(const char* problem, const Array& names) {
  std::string list;
  for (long index = 0; index < names.size(); ++index) list += (index == 0 ? "" : ", ") + inspect(names[index]);
  raise_error(classes.ArgumentError, "{} keyword{}: {}", problem, names.size() == 1 ? "" : "s", list);
}

Arguments with_keyword_hash(const Passed& passed) {
  if (passed.keyword_names.empty()) return passed;
  Hash& hash = Hash::make(static_cast<long>(passed.keyword_names.size()));
  for (size_t index = 0; index < passed.keyword_names.size(); ++index) {
    hash.store(passed.keyword_names[index], passed.keyword_values[index]);
  }
  *const_cast<Value*>(passed.keyword_values) = hash;
  return {Values(passed.keyword_values - passed.values.size(), passed.values.size() + 1), true, passed.block};
}

bool spreads_lone_array(const stack::Parameters& list) {
  const uint32_t named = list.required + list.optional + list.post;
  return named > 1 || (named == 1 && (list.rest || list.trailing_comma));
}

ParametersInOrder describe_order(const stack::Parameters& list) {
  if (list.post != 0 || list.keyword_rest || std::ranges::any_of(list.keywords, &stack::Parameters::Keyword::required))
    return {};
  return {.applies = true,
          .has_rest = list.rest,
          .spreads_lone_array = spreads_lone_array(list),
          .required = static_cast<uint8_t>(list.required),
          .named = static_cast<uint8_t>(list.required + list.optional)};
}

void bind_arguments(Frame& frame, const Passed& passed, BindingRules rules) { Binder(frame, passed, rules).bind(); }

}  // namespace rvm
