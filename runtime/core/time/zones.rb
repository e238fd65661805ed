# Putting a Time in a zone: the system's, UTC, a fixed offset, or one that a timezone object describes.
class Time
  module Zones
    MILITARY = "YXWVUTSRQPONZABCDEFGHIKLM".freeze
    FORMS = '"+HH:MM", "-HH:MM", "UTC" or "A".."I","K".."Z"'.freeze

    class << self
      def place(time, nanoseconds, zone)
        mode, zone = classify(time, zone)
        return set(time, nanoseconds, mode, zone) unless mode == :object
        seconds = nanoseconds.div(Exact::NANOSECONDS)
        expect(zone, :utc_to_local)
        offset = seconds_shown(zone.utc_to_local(wall_clock(seconds))) - seconds
        Primitive.time_set(time, nanoseconds, :object, check_offset(offset), zone)
      end

      # `shown` is what the zone's clocks read, as if that were UTC. `daylight` chooses between two such moments.
      def place_wall_clock(time, shown, zone, daylight)
        mode, zone = classify(time, zone)
        seconds = shown.div(Exact::NANOSECONDS)
        offset = case mode
                 when :utc then 0
                 when :fixed then zone
                 when :local then local_offset(seconds, daylight)
                 else object_offset(seconds, zone)
                 end
        nanoseconds = Exact.whole(shown - offset * Exact::NANOSECONDS)
        mode == :object ? Primitive.time_set(time, nanoseconds, mode, offset, zone) : set(time, nanoseconds, mode, zone)
      end

      def wall_clock(seconds) = Exact.in_utc(Primitive.time_allocate(Time), seconds * Exact::NANOSECONDS)

      def abbreviation(time)
        zone = time.zone
        return zone if Primitive.string?(zone)
        return zone.abbr(wall_clock(time.to_i)) if Primitive.responds_to?(zone, :abbr)
        return zone.strftime("%Z", wall_clock(time.to_i)) if Primitive.responds_to?(zone, :strftime)
        zone.name if Primitive.responds_to?(zone, :name)
      end

      private

      def set(time, nanoseconds, mode, offset)
        Primitive.time_set(time, nanoseconds, mode, offset, mode == :utc ? :UTC : nil)
      end

      def expect(zone, conversion)
        return if Primitive.responds_to?(zone, conversion)
        raise TypeError, "can't convert #{Primitive.class_of(zone)} into an exact number"
      end

      def classify(time, zone)
        return [:local, nil] if zone.nil?
        return [:fixed, check_offset(zone)] if Primitive.integer?(zone)
        text = Primitive.try_to_str(zone)
        return named(time, text) if text
        return [:object, zone] if %i[utc_to_local local_to_utc].any? { |name| Primitive.responds_to?(zone, name) }
        [:fixed, check_offset(Exact.number(zone))]
      end

      def named(time, text)
        readable = text.encoding.ascii_compatible? && text.ascii_only?
        return [:utc, 0] if readable && ["UTC", "Z", "-00:00"].include?(text.upcase == "UTC" ? "UTC" : text)
        offset = parse_offset(text) if readable
        return [:fixed, check_offset(offset)] if offset
        klass = Primitive.class_of(time)
        found = klass.find_timezone(text) if Primitive.responds_to?(klass, :find_timezone)
        return [:object, found] if found
        raise ArgumentError, "#{FORMS} expected for utc_offset: #{text.b.force_encoding("UTF-8")}"
      end

      def parse_offset(text)
        if text.size == 1
          hours = MILITARY.index(text)
          return hours && (hours - 12) * 3600
        end
        return unless text.match?(/\A[-+]\d\d(?:(:?)\d\d(?:\1\d\d)?)?\z/)
        hours, minutes, seconds = text.delete("^0-9").ljust(6, "0").unpack("a2a2a2").map(&:to_i)
        return if minutes > 59 || seconds > 59
        (hours * 3600 + minutes * 60 + seconds) * (text.start_with?("-") ? -1 : 1)
      end

      def check_offset(offset) = offset.abs < 86_400 ? offset : raise(ArgumentError, "utc_offset out of range")

      # A reading that the clocks skipped is taken by the offset from before they did.
      def local_offset(shown, daylight)
        offsets = [shown - 86_400, shown, shown + 86_400].map { |near| Primitive.time_local_offset(near) }
        fitting = offsets.select { |offset| Primitive.time_local_offset(shown - offset) == offset }
(daylight ? fitting.max : fitting.min) || offsets[0]
      end

      def object_offset(shown, zone)
        expect(zone, :local_to_utc)
        check_offset(shown - Primitive.to_int(zone.local_to_utc(wall_clock(shown)).to_i))
      end

      def seconds_shown(reading)
        return reading if Primitive.integer?(reading)
        return reading.to_i + reading.utc_offset if Primitive.kind_of?(reading, Time)
        return reading.to_i unless Primitive.responds_to?(reading, :year)
        fields = %i[year mon mday hour min sec].map { |name| reading.__send__(name) }
        Time.utc(*fields).to_i
      end
    end
  end
end
