// The state of a Time: an exact count of nanoseconds since 1970, and a zone.
#pragma once

#include <optional>

#include "runtime/core/time/calendar.h"
#include "runtime/heap/object.h"

namespace rvm {

struct Zone {
  enum class Kind : uint8_t { Local, Utc, Fixed, Object };

  static Zone utc();

  Kind kind = Kind::Local;
  Value offset = {};  // Exact seconds east of UTC. Nil until a Local or Object zone has been asked about a moment.
  Value name = {};    // The abbreviation as a Symbol, the timezone object, or nil.
  bool daylight_saving = false;
};

class Time : public Native {
 public:
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "time";

  void trace(Tracer& tracer) const;

  bool initialised() const { return !nanoseconds_.is_nil(); }
  Value nanoseconds() const;  // An Integer, or a Rational that is not whole. Raises unless it is initialised.
  Whole seconds() const;
  Zone::Kind zone_kind() const { return zone_.kind; }
  // As in CRuby, a local Time reads TZ when it is first asked for one of these.
  const Zone& zone();
  const CalendarTime& calendar();

  Time& place(Value nanoseconds, Zone zone);  // May ask a timezone object for its offset.
  Time& copy_from(const Time& other);
  Time& shifted_to(Value nanoseconds, Module& klass) const;  // Another moment in the same zone.

 private:
  Value nanoseconds_;
  Zone zone_;
  CalendarTime calendar_;
};

// What a clock and a calendar read, before the zone is taken into account.
struct WallClock {
  Whole year;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  Value nanoseconds = Value::fixnum(0);
};

Value to_exact_number(Value value);  // An Integer, or a Rational that is not whole.
Time& current_time(Module& klass);

// What `in:` and its like mean. A name may be looked up by the `find_timezone` of the Time's class.
Zone zone_from(Value argument, Time& time);
Zone zone_at(Zone zone, Whole seconds);  // With its offset at that moment.
CalendarTime calendar_in(const Zone& zone, Value nanoseconds);
std::string zone_abbreviation(Time& time);
bool is_daylight_saving(Time& time);
// `daylight` chooses between two moments that read alike.
Time& place_wall_clock(Time& time, const WallClock& clock, Zone zone, bool daylight = false);

// For Time.new with a String. `zone` is set if the text has one. A negative precision keeps all digits.
WallClock parse_timestamp(String& text, long precision, Value& zone);

void define_time_construction();

}  // namespace rvm
