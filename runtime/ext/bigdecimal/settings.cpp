#include "runtime/ext/bigdecimal/settings.h"

#include <algorithm>

#include "runtime/core/concurrency/thread.h"
#include "runtime/object/hash.h"

namespace rvm::decimal {
namespace {

constexpr int kAllEvents = 0xff;
constexpr int kKnownEvents = 1 | 2 | 4 | 16;
constexpr int kRoundingMode = 256;

// Programs find it among the thread's locals. Until one has been set, there is no need to look.
template <SymbolSpelling kName, long kDefault>
struct Setting {
  static long get() {
    const Value value = was_set ? call(current_fiber().thread, "[]"_sym, operator""_sym<kName>()) : Value::nil();
    return value.is_fixnum() ? value.as_fixnum() : kDefault;
  }

  static void set(long value) {
    if (value == get()) return;
    was_set = true;
    call(current_fiber().thread, "[]="_sym, operator""_sym<kName>(), Value::fixnum(value));
  }

  static inline bool was_set = false;
};

using RaisingEvents = Setting<"BigDecimal.exception_mode", 0>;
using RoundingMode = Setting<"BigDecimal.rounding_mode", static_cast<long>(Rounding::HalfUp)>;
using Limit = Setting<"BigDecimal.precision_limit", 0>;

constexpr std::pair<std::string_view, Rounding> kRoundingNames[] = {
    {"up", Rounding::Up},
    {"down", Rounding::Down},
    {"truncate", Rounding::Down},
    {"half_up", Rounding::HalfUp},
    {"default", Rounding::HalfUp},
    {"half_down", Rounding::HalfDown},
    {"half_even", Rounding::HalfEven},
    {"banker", Rounding::HalfEven},
    {"ceiling", Rounding::Ceiling},
    {"ceil", Rounding::Ceiling},
    {"floor", Rounding::Floor},
};

[[noreturn]] void refuse_rounding(Value mode) {
  raise_error(classes.ArgumentError, "invalid rounding mode ({})", stringify(mode).view());
}

Rounding rounding_named(std::string_view name, Value mode) {
  const auto* found = std::ranges::find(kRoundingNames, name, [](const auto& row) { return row.first; });
  if (found == std::end(kRoundingNames)) refuse_rounding(mode);
  return found->second;
}

Rounding rounding_of_halves(Value half) {
  if (half.is_unset() || half.is_nil()) return current_rounding();
  const String* text = half.is_symbol() ? &stringify(half) : try_to_string(half);
  if (text == nullptr) refuse_rounding(half);
  std::string name = "half_" + std::string(text->view());
  std::ranges::transform(name, name.begin(), ::tolower);
  return rounding_named(name, text);
}

long mode(int which, std::optional<Value> argument) {
  const Value setting = argument.value_or(Value::nil());
  if ((which & kAllEvents) == 0) {
    if (which != kRoundingMode) raise_error(classes.TypeError, "first argument for BigDecimal.mode invalid");
    if (!setting.is_nil()) RoundingMode::set(static_cast<long>(rounding_from(setting)));
    return RoundingMode::get();
  }
  if (setting.truthy() && !setting.is_true()) {
    raise_error(classes.ArgumentError, "second argument must be true or false");
  }
  if (setting.is_true()) RaisingEvents::set(RaisingEvents::get() | (which & kKnownEvents));
  if (setting.is_false()) RaisingEvents::set(RaisingEvents::get() & ~which);
  return RaisingEvents::get();
}

long limit(std::optional<Value> digits) {
  const long earlier = Limit::get();
  if (!digits || digits->is_nil()) return earlier;
  const int count = to_int32(*digits);
  if (count < 0) raise_error(classes.ArgumentError, "argument must be positive");
  Limit::set(count);
  return earlier;
}

}  // namespace

void report(Event event, std::string_view message) {
  if ((RaisingEvents::get() & static_cast<long>(event)) != 0) raise_error(classes.FloatDomainError, "{}", message);
}

Rounding current_rounding() { return static_cast<Rounding>(RoundingMode::get()); }
long current_limit() { return std::max(Limit::get(), 0L); }

Rounding rounding_from(Value mode) {
  if (auto* options = mode.try_as<Hash>()) return rounding_of_halves(options->find("half"_sym));
  if (mode.is_symbol()) return rounding_named(name_of(mode.as_symbol()), mode);
  const long number = to_long(mode);
  if (number < static_cast<long>(Rounding::Up) || number > static_cast<long>(Rounding::HalfEven)) refuse_rounding(mode);
  return static_cast<Rounding>(number);
}

void define_settings(ClassBuilder& big_decimal) {
  const auto constant = [&](const char* name, auto number) {
    big_decimal.constant(name, Value::fixnum(static_cast<long>(number)));
  };
  constant("EXCEPTION_ALL", kAllEvents);
  constant("EXCEPTION_INFINITY", Event::Infinity);
  constant("EXCEPTION_OVERFLOW", Event::Infinity);
  constant("EXCEPTION_NaN", Event::NaN);
  constant("EXCEPTION_UNDERFLOW", Event::Underflow);
  constant("EXCEPTION_ZERODIVIDE", Event::ZeroDivide);
  constant("ROUND_MODE", kRoundingMode);
  constant("ROUND_UP", Rounding::Up);
  constant("ROUND_DOWN", Rounding::Down);
  constant("ROUND_HALF_UP", Rounding::HalfUp);
  constant("ROUND_HALF_DOWN", Rounding::HalfDown);
  constant("ROUND_CEILING", Rounding::Ceiling);
  constant("ROUND_FLOOR", Rounding::Floor);
  constant("ROUND_HALF_EVEN", Rounding::HalfEven);
  big_decimal.singleton_function("mode", mode);
  big_decimal.singleton_function("limit", limit);
}

}  // namespace rvm::decimal
