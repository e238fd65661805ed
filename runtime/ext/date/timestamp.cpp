// Reading the commonest form of date, "2024-05-06" or "2024-05-06T07:08:09.5+09:00", without the patterns that
// free_text.rb and standards.rb try in turn. Whatever this accepts, they would read in the same way.
#include "runtime/core/numeric/exact.h"
#include "runtime/ext/date/date.h"
#include "runtime/ext/date/text_cursor.h"
#include "runtime/object/array.h"
#include "runtime/object/hash.h"

namespace rvm::date {
namespace {

// Each field has exactly so many digits, and the separator stands between them.
bool take_triple(TextCursor& cursor, char separator, size_t first_width, const Symbol (&names)[3], Hash& fields) {
  for (const Symbol name : names) {
    const bool is_first = name == names[0];
    if (!is_first && !cursor.take(separator)) return false;
    const std::string_view digits = cursor.take_digits();
    if (digits.size() != (is_first ? first_width : 2)) return false;
    fields.store(name, number_from(digits).value());
  }
  return true;
}

bool is_zone(TextCursor zone, bool loose) {
  if (zone.rest == "Z" || (loose && zone.rest == "UTC")) return true;
  if (!(zone.take('+') || zone.take('-')) || zone.take_digits(2).size() != 2) return false;
  return (zone.take(':') || loose) && zone.take_digits().size() == 2 && zone.rest.empty();
}

bool take_time(TextCursor& cursor, String& source, bool loose, Hash& fields) {
  if (!cursor.take('T') && !(loose && cursor.take(' '))) return false;
  if (!take_triple(cursor, ':', 2, {"hour"_sym, "min"_sym, "sec"_sym}, fields)) return false;
  if (cursor.take('.')) {
    const std::string_view digits = cursor.take_digits();
    if (digits.empty()) return false;
    fields.store("sec_fraction"_sym, make_rational(number_from(digits).value(), power_of_ten(std::ssize(digits))));
  }
  if (cursor.rest.empty()) return true;
  if (loose) cursor.take(' ');
  if (!is_zone(cursor, loose)) return false;
  fields.store("zone"_sym, String::make(cursor.rest, source.encoding()));
  fields.store("offset"_sym, zone_offset(cursor.rest));
  return true;
}

}  // namespace

// The fields in the given order, or nil for any other form. If `loose`, spaces may stand before the time and the zone.
Value read_timestamp(String& text, Array& order, bool loose) {
  TextCursor cursor{text.view()};
  Hash& fields = Hash::make(8);
  if (!take_triple(cursor, '-', 4, {"year"_sym, "mon"_sym, "mday"_sym}, fields)) return Value::nil();
  if (!cursor.rest.empty() && !take_time(cursor, text, loose, fields)) return Value::nil();
  Hash& ordered = Hash::make(fields.size());
  for (const Value name : order.values()) {
    if (const Value value = fields.find(name); !value.is_unset()) ordered.store(name, value);
  }
  return ordered;
}

}  // namespace rvm::date
