# A Time in Marshal's format: its fields in UTC packed into two words, and the rest as variables of that String.
class Time
  module Packed
    FIRST_YEAR = 1900
    LAST_YEAR = FIRST_YEAR + 0xffff
    NANOSECONDS = 1_000_000_000

    class << self
      def dump(time)
        utc = time.getutc
        year = utc.year.clamp(FIRST_YEAR, LAST_YEAR)
        flags = time.utc? ? 0b11 : 0b10
        date = flags << 30 | (year - FIRST_YEAR) << 14 | (utc.month - 1) << 10 | utc.day << 5 | utc.hour
        bytes = [date, utc.min << 26 | utc.sec << 20 | utc.usec].pack("VV")
        excess = (utc.year - year).abs.digits(256).pack("C*")
        bytes << Marshal.dump(excess.bytesize).byteslice(3..) << excess if utc.year != year
        time.instance_variables.each { |name| bytes.instance_variable_set(name, time.instance_variable_get(name)) }
        details(time).each { |name, value| Primitive.set_ivar(bytes, name, value) }
        bytes
      end

      def load(klass, bytes)
        raise TypeError, "marshaled time format differ" if bytes.bytesize < 8
        time = unpack(klass, bytes, *bytes.unpack("VV"))
        bytes.instance_variables.each { |name| time.instance_variable_set(name, bytes.instance_variable_get(name)) }
        time
      end

      private

      def unpack(klass, bytes, date, clock)
        return Primitive.time_place(klass, date * NANOSECONDS + clock * 1000, nil) if date[31] == 0
        years, months = date[10, 4].divmod(12)
        seconds = Primitive.time_seconds_at_midnight(year_of(bytes, date) + years, months + 1, date[5, 5])
        seconds += date[0, 5] * 3600 + clock[26, 6] * 60 + clock[20, 6]
        nanoseconds = seconds * NANOSECONDS + clock[0, 20] * 1000 + nanoseconds_of(bytes)
        date[30] == 1 ? Primitive.time_place(klass, nanoseconds, "UTC") : restore_zone(klass, nanoseconds, bytes)
      end

      def details(time)
        details = {}
        nanoseconds = Primitive.time_nanoseconds(time) % 1000
        details[:offset] = time.utc_offset unless time.utc?
        details.update(nano_num: nanoseconds.numerator, nano_den: nanoseconds.denominator) if nanoseconds != 0
        details[:submicro] = [format("%03d0", nanoseconds).delete_suffix("00")].pack("H*") if nanoseconds >= 1
        zone = time.zone
        details[:zone] = Primitive.string?(zone) ? zone.dedup : zone&.name
        details
      end

      def year_of(bytes, date)
        year = date[14, 16] + FIRST_YEAR
        return Primitive.get_ivar(bytes, :year) || year if bytes.bytesize == 8
        excess = bytes.byteslice(9..).reverse.unpack1("H*").to_i(16)
        year == FIRST_YEAR ? year - excess : year + excess
      end

      def nanoseconds_of(bytes)
        numerator = Primitive.get_ivar(bytes, :nano_num)
        return Rational(numerator, Primitive.get_ivar(bytes, :nano_den)) if numerator
        Primitive.get_ivar(bytes, :submicro).to_s.unpack1("H3").ljust(3, "0").to_i
      end

      def find_zone(klass, name)
        klass.find_timezone(name) if Primitive.responds_to?(klass, :find_timezone)
      rescue StandardError
        nil # The offset is enough.
      end

      def restore_zone(klass, nanoseconds, bytes)
        offset = Primitive.get_ivar(bytes, :offset)
        name = Primitive.try_to_str(Primitive.get_ivar(bytes, :zone))
        found = name && find_zone(klass, name)
        usable = Primitive.kind_of?(offset, Numeric) && offset.abs < 86_400
        return Primitive.time_place(klass, nanoseconds, found) if found || !usable
        Primitive.time_place_named(klass, nanoseconds, offset, name&.to_sym)
      end
    end
  end
end
