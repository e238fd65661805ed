# Date._parse: finding a date and a time in text of no fixed form.
#
# A weekday and a time are cut out first. Then the ways of writing a date are tried in turn, from the least ambiguous.
class Date
  class FreeText
    WEEKDAY = /\b(#{ABBR_DAYNAMES.join("|")})[^-\/\d\s]*/i
    MONTH = "(#{ABBR_MONTHNAMES.compact.join("|")})".freeze
    ERA = '(?<![a-z])(c(?:e|\.e\.)|b(?:ce?|\.c\.(?:e\.)?)|a(?:d|\.d\.))(?![a-z])'.freeze
    MERIDIEM = '[ap](?:m\b|\.m\.)'.freeze
    ZONE = '(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[[:alpha:].\s]+(?:standard|daylight)\stime\b|' \
           '[[:alpha:]]+(?:\sdst)?\b'.freeze
    TIME = /(?<!\d)(?<hour>\d+)
            (?: \s*:\s*(?<min>\d+) (?:\s*:\s*(?<sec>\d+) (?:[,.](?<fraction>\d*))? (?:s\b)?)?
              | \s*h\b (?:\s*(?<min>\d+)m\b (?:\s*(?<sec>\d+)s\b)?)?
              | \s*h (?:(?<min>\d+)m (?:\s*(?<sec>\d+)s)?)\b
              | (?=\s*#{MERIDIEM}) )
            (?:\s*(?<meridiem>#{MERIDIEM}))? (?:\s*(?<zone>#{ZONE}))?/ix

    # Each is a method and its pattern, whose groups are the method's arguments.
    DATES = [
      [:day_then_month, /('?(?<!\d)\d+) [^-\d\s]*\s* #{MONTH} [^-\d\s']*
                         (?: \s*(?:#{ERA})?\s* ('?-?\d+(?:(?:st|nd|rd|th)\b)?) )?/ix],
      [:month_then_day, /\b#{MONTH}[^-\d\s']*\s*('?\d+)[^-\d\s']*(?:\s*,?\s*(?:#{ERA})?\s*('?-?\d+))?/i],
      [:triple, /('?[-+]?(?<!\d)\d+)-(\d+)-('?-?\d+)/],
      [:japanese, /\b([mtshr]\d+)\.(\d+)\.(\d+)/i],
      [:dashed_day_first, /('?-?(?<!\d)\d+)-#{MONTH}[^-.]*-('?-?\d+)/i],
      [:dashed_month_first, /\b#{MONTH}[^-.]*-('?-?\d+)(?:-('?-?\d+))?/i],
      [:triple, %r{('?-?(?<!\d)\d+)/\s*('?\d+)(?:\D\s*('?-?\d+))?}],
      [:triple, /('?-?(?<!\d)\d+)\.\s*('?\d+)\.\s*('?-?\d+)/],
      [%i[cwyear cweek cwday], /\b(\d\d|\d{4})?-?w(\d\d)(?:-?(\d))?\b/i],
      [%i[cwday], /-w-(\d)\b/i],
      [%i[mon mday], /--(\d\d)?-(\d\d)\b/],
      [%i[mon mday], /--(\d\d)(\d\d)?\b/],
      [%i[year yday], /(?<![,.])\b(\d\d|\d{4})-(\d{3})\b/],
      [%i[yday], /\B-(\d{3})\b/],
      [%i[year], /'(\d+)\b/],
      [:month_alone, /\b#{MONTH}\S*/i],
      [%i[mday], /((?<!\d)\d+)(?:st|nd|rd|th)\b/i],
      [:digits_alone, /('?-?) ((?<!\d)\d{2,14}) (?: \s*t?\s* (\d{2,6})? (?:[,.](\d*))? )?
                       (?: \s* (z\b | [-+]\d{1,4}\b | \[[-+]?\d+[^\]]*\]) )?/ix]
    ].freeze

    # The fields that a run of so many digits holds, each with its width.
    RUNS = {
      2 => { mday: 2 }, 3 => { yday: 3 }, 4 => { mon: 2, mday: 2 }, 5 => { year: 2, yday: 3 },
      6 => { year: 2, mon: 2, mday: 2 }, 7 => { year: 4, yday: 3 }, 8 => { year: 4, mon: 2, mday: 2 },
      10 => { year: 4, mon: 2, mday: 2, hour: 2 }, 12 => { year: 4, mon: 2, mday: 2, hour: 2, min: 2 },
      14 => { year: 4, mon: 2, mday: 2, hour: 2, min: 2, sec: 2 }
    }.freeze

    def initialize(text)
      @text = text.gsub(%r{[^-+',./:@[:alnum:]\[\]]+}, " ")
      @fields = {}
      @year_is_whole = @before_christ = false
    end

    def read(complete_year)
      cut(WEEKDAY) { |match| @fields[:wday] = Standards.weekday(match[1]) }
      cut(TIME) { |match| time(match) }
      DATES.any? { |reader, pattern| cut(pattern) { |match| date(reader, match.captures) } }
      cut(/\b(?:bce?\b|b\.c\.(?:e\.)?)/i) { @before_christ = true }
      lone_number
      %i[cwyear year].each { |name| settle_year(name, complete_year) if @fields[name] }
      @fields[:offset] ||= Primitive.date_zone_offset(@fields[:zone]) if @fields[:zone]
      @fields
    end

    private

    def cut(pattern)
      match = pattern.match(@text) or return false
      @text = "#{match.pre_match} #{match.post_match}"
      yield match
      true
    end

    def store(names, parts) = names.zip(parts) { |name, part| @fields[name] = part.to_i if part }
    def date(reader, parts) = Array === reader ? store(reader, parts) : __send__(reader, *parts)

    def time(match)
      @fields[:zone] = match[:zone] if match[:zone]
      store(%i[hour min sec], match.values_at(:hour, :min, :sec))
      @fields[:hour] = @fields[:hour] % 12 + (match[:meridiem].start_with?("p", "P") ? 12 : 0) if match[:meridiem]
      fraction(match[:fraction])
    end

    def fraction(digits)
      @fields[:sec_fraction] = Standards.fraction(digits) unless digits.nil? || digits.empty?
    end

    def day_then_month(day, month, era, year)
      @before_christ = era&.start_with?("b", "B")
      triple(year, Standards.month(month).to_s, day)
    end

    def month_then_day(month, day, era, year) = day_then_month(day, month, era, year)
    def dashed_day_first(day, month, year) = day_then_month(day, month, nil, year)
    def dashed_month_first(month, day, year) = day_then_month(day, month, nil, year)
    def month_alone(month) = @fields[:mon] = Standards.month(month)
    def japanese(year, month, day) = store(%i[year mon mday], [Standards.era_year(year), month, day])

    # Three numbers, taken as year, month and day unless a later one can only be the year.
    def triple(year, month, day)
      year, month, day = nil, year, month if year && !day
      year, day = day, nil if !year && year_like?(day)
      year, day = day, year[/\d+/] if year&.match?(/\d\D/)
      year, month, day = month, day, year if year_like?(month)
      year, day = day, year if year_like?(day)
      @year_is_whole = year&.match?(/[-+]|\d{3}/)
      store(%i[year mon mday], [year&.delete("'"), month&.delete("^0-9"), day&.delete("^0-9")])
    end

    def year_like?(part) = part && (part.start_with?("'") || part.size > 2)

    def digits_alone(sign, digits, clock, fraction_digits, zone)
      if fraction_digits && !clock
        store_from_end(digits)
      else
        store_run(digits, sign.start_with?("'") && digits.size == 4 ? { year: 2, mon: 2 } : RUNS.fetch(digits.size, {}))
      end
      @fields[:year] = -@fields[:year] if @fields[:year] && sign.include?("-")
      store_clock(clock, fraction_digits) if clock&.size&.even?
      fraction(fraction_digits)
      bracketed_zone(zone) if zone
    end

    def store_run(digits, widths)
      store(widths.keys, digits.unpack(widths.values.map { |width| "a#{width}" }.join))
      @year_is_whole = widths[:year] == 4
    end

    # Digits before a fraction end in seconds.
    def store_from_end(digits)
      parts = digits.reverse.unpack("a2a2a2a2a2a*").reject(&:empty?).map(&:reverse)
      store(%i[sec min hour mday mon year], parts)
      @year_is_whole = digits.size == 14
    end

    def store_clock(clock, fraction_digits)
      fraction_digits ? store_from_end(clock) : store(%i[hour min sec], clock.scan(/\d\d/))
    end

    # As in "[+9:JST]".
    def bracketed_zone(zone)
      return @fields[:zone] = zone unless zone.start_with?("[")

      offset, name = zone[1...-1].split(":", 2)
      @fields[:zone] = name || offset
      @fields[:offset] = Primitive.date_zone_offset(offset.match?(/\A\d/) ? "+#{offset}" : offset)
    end

    # What is left over completes a time with its day, or a day with its hour.
    def lone_number
      number = @text[/\A\s*(\d\d?)\s*\z/, 1]&.to_i or return
      @fields[:mday] ||= number if @fields[:hour] && number.between?(1, 31)
      @fields[:hour] ||= number if @fields[:mday] && number <= 24
    end

    def settle_year(name, complete_year)
      year = @before_christ ? 1 - @fields[name] : @fields[name]
      short = complete_year && !@year_is_whole && year.between?(0, 99)
      @fields[name] = short ? Standards.nearest_year(year) : year
    end
  end
end
