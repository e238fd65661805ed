# A Time in Marshal's format: its fields in UTC packed into two words, and the rest as variables of that String.
class Time
  module Packed
    FIRST_YEAR = 1900
    LAST_YEAR = FIRST_YEAR + 0xffff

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

      def load(time, bytes)
        raise TypeError, "marshaled time format differ" if bytes.bytesize < 8
        date, clock = bytes.unpack("VV")
        bytes.instance_variables.each { |name| time.instance_variable_set(name, bytes.instance_variable_get(name)) }
        return Zones.place(time, date * Exact::NANOSECONDS + clock * 1000, nil) if date[31] == 0
        seconds = Primitive.time_seconds_at_midnight(year_of(bytes, date), date[10, 4] % 12 + 1, date[5, 5])
        seconds += date[0, 5] * 3600 + clock[26, 6] * 60 + clock[20, 6]
        nanoseconds = Exact.whole(seconds * Exact::NANOSECONDS + clock[0, 20] * 1000 + nanoseconds_of(bytes))
        date[30] == 1 ? Zones.place(time, nanoseconds, "UTC") : restore_zone(time, nanoseconds, bytes)
      end

      private

      def details(time)
        details = {}
        nanoseconds = Primitive.time_nanoseconds(time) % 1000
        details[:offset] = time.utc_offset unless time.utc?
        details.update(nano_num: nanoseconds.numerator, nano_den: nanoseconds.denominator) if nanoseconds != 0
        details[:submicro] = [format("%03d0", nanoseconds).delete_suffix("00")].pack("H*") if nanoseconds >= 1
        details[:zone] = Primitive.time_mode(time) == :object ? time.zone.name : time.zone&.dedup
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

      def restore_zone(time, nanoseconds, bytes)
        offset = Primitive.get_ivar(bytes, :offset)
        name = Primitive.try_to_str(Primitive.get_ivar(bytes, :zone))
        found = time.class.find_timezone(name) if name && Primitive.responds_to?(time.class, :find_timezone)
        usable = Primitive.kind_of?(offset, Numeric) && offset.abs < 86_400
        return Zones.place(time, nanoseconds, found) if found || !usable
        Primitive.time_set(time, nanoseconds, :fixed, Exact.number(offset), name&.to_sym)
      end
    end
  end
end
