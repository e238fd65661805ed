# DateTime: a Date with a time of day and an offset from UTC. Also the conversions that Time gains.
class Date
  module Clock
    UNITS = [["hour", 24, 3600], ["minute", 60, 60], ["second", 60, 1]].freeze

    class << self
      # `details` is hour, minute, second, offset and start, as far as they were given. Only the last number given may
      # have a fraction. Yields the start for the day's number, and gives the arguments of `place`.
      def combine(day, details)
        raise ArgumentError, "wrong number of arguments (too many for a date and a time)" if details.size > 5

        start = Arguments.start(details.fetch(4, ITALY))
        jd = Arguments.valid(yield(start))
        readings = details.first(3)
        whole = readings.zip(UNITS).map { |reading, (name, count)| whole_reading(reading, name, count) }
        raise Error, "invalid date" if whole[0] == 24 && whole.sum != 24
        raise Error, "invalid fraction" unless [day, *readings][...-1].all? { |number| number % 1 == 0 }

        seconds = whole.zip(UNITS).sum { |reading, unit| reading * unit[2] }
        [jd, seconds * SECOND + fraction(day, readings), offset(details.fetch(3, 0)), start]
      end

      # In seconds, from a fraction of a day or the name of a zone.
      def offset(value)
        seconds = case value
                  when String then Zones.offset(value)
                  when Numeric then (value.to_r * 86_400).round
                  else raise TypeError, "expected numeric"
                  end
        return seconds.round if seconds && seconds.abs <= 86_400

        Primitive.warn_if_verbose("invalid offset is ignored")
        0
      end

      private

      def whole_reading(reading, name, count)
        whole = Arguments.whole(reading, name)
        whole += count if whole < 0
        whole >= 0 && (whole < count || whole == 24) ? whole : raise(Error, "invalid date")
      end

      def fraction(day, readings)
        last = readings.last || day
        nanoseconds = last % 1 * (readings.empty? ? DAY : UNITS[readings.size - 1][2] * SECOND)
        Primitive.float?(nanoseconds) ? nanoseconds.round : nanoseconds
      end
    end
  end
  private_constant :Clock
end

class DateTime < Date
  def initialize(year = -4712, month = 1, day = 1, *details) # rubocop:disable Lint/MissingSuper
    place(*Clock.combine(day, details) { |start| Arguments.civil(year, month, day, start) })
  end

  class << self
    undef_method :today

    def jd(number = 0, *details) = at(*Clock.combine(number, details) { Arguments.whole(number, "jd") })

    def civil(year = -4712, month = 1, day = 1, *details)
      at(*Clock.combine(day, details) { |start| Arguments.civil(year, month, day, start) })
    end

    def ordinal(year = -4712, day = 1, *details)
      at(*Clock.combine(day, details) { |start| Arguments.ordinal(year, day, start) })
    end

    def commercial(year = -4712, week = 1, day = 1, *details)
      at(*Clock.combine(day, details) { |start| Arguments.commercial(year, week, day, start) })
    end

    def now(start = ITALY) = from_time(present, start)
    def _strptime(text, template = "%FT%T%z") = super
    def strptime(text = FIRST_DAY[:rfc3339], template = "%FT%T%z", start = ITALY) = super

    private

    def from_time(time, start)
      offset = time.utc_offset.round
      at(Calendar::UNIX_EPOCH, (time.to_i + offset) * SECOND + time.nsec, offset, start)
    end

    def from_fields(fields, start)
      jd = Arguments.valid(fields && Fields.day(fields, Arguments.start(start), true))
      readings = [fields[:hour] || 0, fields[:min] || 0, fields[:sec] == 60 ? 59 : fields[:sec] || 0]
      _, time, offset = Clock.combine(0, [*readings, (fields[:offset] || 0).quo(86_400)]) { jd }
      at(jd, time + (fields[:sec_fraction] || 0) * SECOND, offset, start)
    end
  end

  public :hour, :min, :minute, :sec, :second

  def sec_fraction = (@__time % SECOND).quo(SECOND)
  alias second_fraction sec_fraction
  def offset = @__offset.quo(86_400)
  def zone = zone_text

  def new_offset(offset = 0)
    seconds = Clock.offset(offset)
    like(0, moment + seconds * SECOND, seconds)
  end

  def to_date = Primitive.allocate_plain(Date).place(@__jd, 0, 0, @__start)
  def to_datetime = self
  def to_time = Time.new(*Calendar.civil(@__jd, GREGORIAN), hour, min, sec + sec_fraction, @__offset)

  def strftime(template = "%Y-%m-%dT%H:%M:%S%:z".encode(Encoding::US_ASCII)) = super
  def to_s = ascii("%Y-%m-%dT%H:%M:%S%:z")
  def iso8601(digits = 0) = ascii("%Y-%m-%d") << time_text(digits)
  alias xmlschema iso8601
  alias rfc3339 iso8601
  def jisx0301(digits = 0) = super() << time_text(digits)

  private

  def time_text(digits)
    digits = Primitive.to_long(digits)
    ascii("T%H:%M:%S#{".%#{digits}N" if digits > 0}%:z")
  end

  def pattern_fields = { **super, hour:, min:, sec:, sec_fraction:, zone: }
end

class Time
  def to_time = self
  def to_date = Date.civil(year, month, day, Date::GREGORIAN).new_start
  def to_datetime = DateTime.__send__(:from_time, self, Date::ITALY)
end
