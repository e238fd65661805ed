# Finding the day that the fields read from some text stand for. Missing larger fields come from today, and missing
# smaller ones are as early as they can be.
class Date
  module Fields
    CLOCK = %i[hour min sec].freeze

    # Each way of naming a day. The one with the most fields present fills in the rest; the earlier wins a tie.
    SCHEMES = [
      [:time, []], [nil, %i[jd]], [:ordinal, %i[year yday]], [:civil, %i[year mon mday]],
      [:commercial, %i[cwyear cweek cwday]], [:weekday, %i[wday]], [:week, %i[year wnum0 wday]],
      [:week, %i[year wnum1 wday]], [nil, %i[cwyear cweek wday]], [nil, %i[year wnum0 cwday]],
      [nil, %i[year wnum1 cwday]]
    ].freeze

    class << self
      # Nil if there is no such day. Adds to `fields`.
      def day(fields, start, with_time)
        spread_seconds(fields)
        complete(fields, with_time)
        fields[:jd] || ordinal(fields, start) || civil(fields, start) || commercial(fields, start) ||
          in_week(fields, :wnum0, 0, start) || in_week(fields, :wnum1, 1, start)
      end

      private

      def spread_seconds(fields)
        return unless fields[:seconds]

        days, seconds = (fields.delete(:seconds) + (fields[:offset] || 0)).divmod(86_400)
        fields.update(jd: Calendar::UNIX_EPOCH + days, hour: seconds.div(3600), min: seconds.div(60) % 60,
                      sec: seconds.floor % 60, sec_fraction: seconds % 1)
      end

      def complete(fields, with_time)
        scheme, names = SCHEMES.max_by do |kind, required|
          (kind || required != [:jd] ? required + CLOCK : required).count { |name| fields.key?(name) }
        end
        case scheme
        when :time then fields[:jd] ||= Date.today.jd if with_time && CLOCK.any? { |name| fields.key?(name) }
        when :weekday then fields[:jd] = Date.today.then { |today| today.jd - today.wday + fields[:wday] }
        when :ordinal, :civil, :commercial, :week then fill(fields, names)
        end
      end

      def fill(fields, names)
        names.take_while { |name| !fields.key?(name) }.each { |name| fields[name] = todays(name) }
        fields[:wday] ||= fields[:cwday] || (names[1] == :wnum0 ? 0 : 1) if names.last == :wday
        names.each { |name| fields[name] ||= name.start_with?("wnum") ? 0 : 1 }
      end

      def todays(name)
        today = Date.today
        name.start_with?("wnum") ? Calendar.week_number(today.jd, name[-1].to_i, ITALY) : today.__send__(name)
      end

      def ordinal(fields, start)
        Calendar.find_ordinal(fields[:year], fields[:yday], start) if fields[:year] && fields[:yday]
      end

      def civil(fields, start)
        parts = fields.values_at(:year, :mon, :mday)
        Calendar.find_civil(*parts, start) if parts.all?
      end

      def commercial(fields, start)
        parts = [fields[:cwyear], fields[:cweek], fields[:cwday] || (fields[:wday] && (fields[:wday] + 6) % 7 + 1)]
        Calendar.find_commercial(*parts, start) if parts.all?
      end

      def in_week(fields, name, first_weekday, start)
        year, week, day = fields[:year], fields[name], fields[:wday] || fields[:cwday]
        Calendar.find_in_week(year, week, (day - first_weekday) % 7, first_weekday, start) if year && week && day
      end
    end
  end
end
