#include "runtime/ext/json/settings.h"

#include "runtime/object/hash.h"
#include "runtime/object/shape.h"

namespace rvm::json {
namespace {

template <class Type>
struct Setting {
  Symbol option;
  Symbol variable;
  Type Settings::*field;
};

struct Names {
  Setting<std::string> texts[5] = {{"indent"_sym, "@indent"_sym, &Settings::indent},
                                   {"space"_sym, "@space"_sym, &Settings::space},
                                   {"space_before"_sym, "@space_before"_sym, &Settings::space_before},
                                   {"object_nl"_sym, "@object_nl"_sym, &Settings::object_break},
                                   {"array_nl"_sym, "@array_nl"_sym, &Settings::array_break}};
  Setting<long> numbers[2] = {{"depth"_sym, "@depth"_sym, &Settings::depth},
                              {"max_nesting"_sym, "@max_nesting"_sym, &Settings::max_nesting}};
  Setting<bool> switches[4] = {{"allow_nan"_sym, "@allow_nan"_sym, &Settings::allow_nan},
                               {"ascii_only"_sym, "@ascii_only"_sym, &Settings::ascii_only},
                               {"script_safe"_sym, "@script_safe"_sym, &Settings::script_safe},
                               {"strict"_sym, "@strict"_sym, &Settings::strict}};
};

const Names& names() {
  static const Names table;
  return table;
}

bool read_option(Settings& settings, Value name, Value value) {
  for (const auto& text : names().texts) {
    if (name != text.option || !value.is<String>()) continue;
    settings.*text.field = value.as<String>().view();
    return true;
  }
  for (const auto& number : names().numbers) {
    if (name != number.option || (value.truthy() && !value.is_fixnum())) continue;
    settings.*number.field = value.truthy() ? value.as_fixnum() : 0;
    return true;
  }
  for (const auto& flag : names().switches) {
    if (name != flag.option) continue;
    settings.*flag.field = value.truthy();
    return true;
  }
  return false;
}

}  // namespace

void Settings::read_state(Value state) {
  for (const auto& text : names().texts) this->*text.field = to_string(get_ivar(state, text.variable)).view();
  for (const auto& number : names().numbers) this->*number.field = to_long(get_ivar(state, number.variable));
  for (const auto& flag : names().switches) this->*flag.field = get_ivar(state, flag.variable).truthy();
  refuse_duplicates = get_ivar(state, "@allow_duplicate_key"_sym).is_false();
  if (strict) as_json = get_ivar(state, "@as_json"_sym);
}

bool Settings::read_options(const Hash& options) {
  for (const auto entry : options) {
    if (!read_option(*this, entry.key, entry.value)) return false;
  }
  return true;
}

}  // namespace rvm::json
