# Making a Date from numbers, or from text.
class Date
  module Arguments
    REFORMS = 2_298_874..2_426_355

    class << self
      def numeric(value) = Numeric === value ? value : raise(TypeError, "expected numeric")

      def number(value, name) = Numeric === value ? value : raise(TypeError, "invalid #{name} (not numeric)")
      def whole(value, name) = Primitive.integer?(value) ? value : number(value, name).floor

      def start(day)
        return day if Primitive.same?(day, ITALY)

        day = Primitive.to_float(day)
        return day if day.infinite?
        return day.to_i if REFORMS.cover?(day)

        Primitive.warn_if_verbose("invalid start is ignored")
        ITALY
      end

      def civil(year, month, day, start)
        day = whole(day, "day")
        month = whole(month, "month")
        Calendar.find_civil(whole(year, "year"), month, day, start)
      end

      def ordinal(year, day, start) = Calendar.find_ordinal(whole(year, "year"), whole(day, "yday"), start)

      def commercial(year, week, day, start)
        Calendar.find_commercial(whole(year, "year"), whole(week, "cweek"), whole(day, "cwday"), start)
      end

      def valid(jd) = jd || raise(Error, "invalid date")
      def numbers?(*values) = values.all? { |value| value.respond_to?(:to_int) }

      def text(value, limit)
        text = Primitive.to_str(value)
        raise ArgumentError, "invalid string (not ASCII compatible)" unless text.encoding.ascii_compatible?
        if limit && text.bytesize > limit
          raise ArgumentError, "string length (#{text.bytesize}) exceeds the limit #{limit}"
        end

        text
      end
    end
  end

  # What each reader of text is given by default: day 0.
  FIRST_DAY = {
    iso8601: "-4712-01-01", rfc3339: "-4712-01-01T00:00:00+00:00", xmlschema: "-4712-01-01",
    rfc2822: "Mon, 1 Jan -4712 00:00:00 +0000", httpdate: "Mon, 01 Jan -4712 00:00:00 GMT", jisx0301: "-4712-01-01"
  }.freeze
  TEXT_LIMIT = 128
  private_constant :Arguments, :FIRST_DAY, :TEXT_LIMIT

  def initialize(year = -4712, month = 1, day = 1, start = ITALY)
    start = Arguments.start(start)
    place(Arguments.valid(Arguments.civil(year, month, day, start)), 0, 0, start)
  end

  class << self
    def allocate = at(0, 0, 0, ITALY)
    def jd(number = 0, start = ITALY) = at(Arguments.whole(number, "jd"), 0, 0, start)

    def civil(year = -4712, month = 1, day = 1, start = ITALY)
      at(Arguments.civil(year, month, day, Arguments.start(start)), 0, 0, start)
    end

    def ordinal(year = -4712, day = 1, start = ITALY)
      at(Arguments.ordinal(year, day, Arguments.start(start)), 0, 0, start)
    end

    def commercial(year = -4712, week = 1, day = 1, start = ITALY)
      at(Arguments.commercial(year, week, day, Arguments.start(start)), 0, 0, start)
    end

    def today(start = ITALY)
      now = present
      at(Calendar.jd(now.year, now.month, now.day, GREGORIAN), 0, 0, start)
    end

    def valid_jd?(number, _start = ITALY) = Arguments.numbers?(number)

    def valid_civil?(year, month, day, start = ITALY)
      Arguments.numbers?(year, month, day) &&
        !Calendar.find_civil(year.to_int, month.to_int, day.to_int, Arguments.start(start)).nil?
    end
    alias valid_date? valid_civil?

    def valid_ordinal?(year, day, start = ITALY)
      Arguments.numbers?(year, day) && !Calendar.find_ordinal(year.to_int, day.to_int, Arguments.start(start)).nil?
    end

    def valid_commercial?(year, week, day, start = ITALY)
      Arguments.numbers?(year, week, day) &&
        !Calendar.find_commercial(year.to_int, week.to_int, day.to_int, Arguments.start(start)).nil?
    end

    def julian_leap?(year) = Arguments.whole(year, "year") % 4 == 0
    def gregorian_leap?(year) = julian_leap?(year) && (year % 100 != 0 || year % 400 == 0)
    alias leap? gregorian_leap?

    def _parse(text, complete_year = true, limit: TEXT_LIMIT)
      RVM.keeping_last_match { FreeText.new(Arguments.text(text, limit)).read(complete_year) }
    end

    def parse(text = FIRST_DAY[:iso8601], complete_year = true, start = ITALY, limit: TEXT_LIMIT)
      from_fields(_parse(text, complete_year, limit: limit), start)
    end

    def _strptime(text, template = "%F") = Template.new(Arguments.text(text, nil)).read(Arguments.text(template, nil))

    def strptime(text = FIRST_DAY[:iso8601], template = "%F", start = ITALY)
      from_fields(_strptime(text, template), start)
    end

    FIRST_DAY.each do |standard, first_day|
      reader = define_method(:"_#{standard}") do |text, limit: TEXT_LIMIT|
        text.nil? ? {} : RVM.keeping_last_match { Standards.read(standard, Arguments.text(text, limit)) }
      end
      define_method(standard) do |text = first_day, start = ITALY, limit: TEXT_LIMIT|
        from_fields(__send__(reader, text, limit: limit), start)
      end
    end
    alias _rfc822 _rfc2822
    alias rfc822 rfc2822

    private

    # A stub of Time.now does not reach Date.
    def present = Primitive.time_set(Primitive.time_allocate(Time), Primitive.time_now, :local, nil, nil)

    def at(jd, time, offset, start)
      Primitive.allocate_plain(self).__send__(:place, Arguments.valid(jd), time, offset, Arguments.start(start))
    end

    def from_fields(fields, start) = at(fields && Fields.day(fields, Arguments.start(start), false), 0, 0, start)
  end
end
