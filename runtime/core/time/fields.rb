# Making a Time from a year, a month and so on, given one by one or in a String.
class Time
  module Fields
    MONTHS = %w[jan feb mar apr may jun jul aug sep oct nov dec].freeze
    FIELD_LIMITS = { "mon" => 15, "mday" => 31 }.freeze # Beyond these, the error does not name the field.
    CLOCK = /((\d*) (?: :(\d*) (?: :(\d*) )? )? (?: \.(\d*) )?)/x
    TEXT = /\A([-+]?(\d+)) (?: -(\d*) (?: -(\d*) (?: (?:\s+|T)(?=\d) #{CLOCK} )? )? )? \s*(\S*) (.*)\z/mx

    class << self
      # For Time.utc and Time.local, which also take what Time#to_a gives.
      def from_list(time, fields, zone)
        return build(time, fields.first(6).reverse, nil, zone, fields[8] ? true : false) if fields.size == 10
        unless fields.size.between?(1, 8)
          raise ArgumentError, "wrong number of arguments (given #{fields.size}, expected 1..8)"
        end
        build(time, fields, fields.size == 7 ? fields[6] : nil, zone, nil)
      end

      def from_arguments(time, fields, zone, precision)
        raise ArgumentError, "wrong number of arguments (given #{fields.size}, expected 0..7)" if fields.size > 7
        raise ArgumentError, "timezone argument given as positional and keyword arguments" if fields[6] && zone
        return from_text(time, fields[0], zone, precision) if fields.size == 1 && Primitive.string?(fields[0])
        zone ||= fields[6]
        daylight = { dst: true, std: false }[zone] if Primitive.symbol?(zone)
        build(time, fields, nil, daylight.nil? ? zone : nil, daylight)
      end

      private

      def build(time, (year, month, day, hour, minute, second), microsecond, zone, daylight)
        year = integer(year)
        month = bounded(month_number(month || 1), 1, 12, "mon")
        day = bounded(integer(day || 1), 1, 31, "mday")
        hour = bounded(integer(hour || 0), 0, 24, nil)
        minute = bounded(integer(minute || 0), 0, hour == 24 ? 0 : 59, "min")
        second = exact(second || 0)
        bounded(second.floor, 0, hour == 24 ? 0 : 60, "sec")
        if microsecond
          microsecond = exact(microsecond)
          raise ArgumentError, "subsecx out of range" unless microsecond >= 0 && microsecond < 1_000_000
          second = second.floor + microsecond.quo(1_000_000)
        end
        seconds = Primitive.time_seconds_at_midnight(year, month, day) + hour * 3600 + minute * 60 + second
        Zones.place_wall_clock(time, Exact.nanoseconds(seconds), zone, daylight)
      end

      def integer(value) = Primitive.string?(value) ? Integer(value, 10) : Primitive.to_int(value)
      def exact(value) = Primitive.string?(value) ? Integer(value, 10) : Exact.number(value)

      def month_number(value)
        text = Primitive.try_to_str(value) unless Primitive.integer?(value)
        (text && MONTHS.index(text.downcase)&.succ) || integer(text || value)
      end

      def bounded(number, least, most, name)
        return number if number.between?(least, most)
        named = name && number.between?(0, FIELD_LIMITS.fetch(name, 63))
        raise ArgumentError, "#{named ? name : "argument"} out of range"
      end

      def from_text(time, text, zone, precision)
        unless text.encoding.ascii_compatible?
          raise ArgumentError, "time string should have ASCII compatible encoding"
        end
        precision = precision.nil? ? -1 : Primitive.to_long(precision)
        match = RVM.keeping_last_match { TEXT.match(text) }
        if !match || (text.match?(/\s\z/) && !match[5]&.end_with?(".", ":"))
          raise ArgumentError, "can't parse: #{text.inspect}"
        end
        year, digits, month, day, clock, hour, minute, second, fraction, written_zone, rest = match.captures
        raise ArgumentError, "can't parse: #{text.inspect}" if digits.size < 4 && !month
        raise ArgumentError, "year must be 4 or more digits: #{year}" if digits.size < 4
        check_pairs(text, match)
        check_clock(text, match) if clock
        raise ArgumentError, "can't parse Time from: #{text[match.begin(11)..]}" unless rest.empty?
        raise ArgumentError, "no time information" if !clock && (month || !written_zone.empty?)
        fraction = fraction[0, precision] if fraction && precision >= 0
        second = second.to_i + fraction.to_i.quo(10**fraction.size) if fraction
        build(time, [year, month, day, hour, minute, second], nil, written_zone.empty? ? zone : written_zone, nil)
      end

      def check_pairs(text, match)
        { 3 => "mon", 4 => "mday", 6 => "hour", 7 => "min", 8 => "sec" }.each do |group, name|
          next if match[group].nil? || match[group].size == 2
          start = match.begin(group) - 1
          place = " after '#{text[start]}'" unless group == 6
          raise ArgumentError, "two digits #{name} is expected#{place}: #{text[start, 11]}"
        end
      end

      def check_clock(text, match)
        upto = text[match.begin(5)..match.end(5)]
        missing, last = match[7] ? %w[sec min] : %w[min hour]
        unless match[8]
          raise ArgumentError, "fraction #{last} is not supported: #{upto[0..upto.index(".")]}" if match[9]
          raise ArgumentError, "missing #{missing} part: #{upto}"
        end
        raise ArgumentError, "subsecond expected after dot: #{upto}" if match[9] == ""
      end
    end
  end
end
