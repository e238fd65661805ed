# Reading text by a strptime template.
class Date
  class Template
    EXPANSIONS = {
      "c" => "%a %b %e %H:%M:%S %Y", "D" => "%m/%d/%y", "x" => "%m/%d/%y", "F" => "%Y-%m-%d", "R" => "%H:%M",
      "r" => "%I:%M:%S %p", "T" => "%H:%M:%S", "X" => "%H:%M:%S", "v" => "%e-%b-%Y", "n" => " ", "t" => " ",
      "+" => "%a %b %e %H:%M:%S %Z %Y"
    }.freeze

    # The field that a directive sets, its most digits, its range, and whether a space may stand for a zero.
    NUMBERS = {
      "d" => [:mday, 2, 1..31, true], "e" => [:mday, 2, 1..31, true], "H" => [:hour, 2, 0..24, true],
      "k" => [:hour, 2, 0..24, true], "I" => [:hour, 2, 1..12, true], "l" => [:hour, 2, 1..12, true],
      "U" => [:wnum0, 2, 0..53, true], "W" => [:wnum1, 2, 0..53, true], "j" => [:yday, 3, 1..366],
      "M" => [:min, 2, 0..59], "m" => [:mon, 2, 1..12], "S" => [:sec, 2, 0..60], "u" => [:cwday, 1, 1..7],
      "V" => [:cweek, 2, 1..53], "w" => [:wday, 1, 0..6], "y" => [:year, 2, 0..99], "g" => [:cwyear, 2, 0..99]
    }.freeze

    PIECE = /%(?:E(?=[cCxXyY])|O(?=[deHImMSuUVwWy])|:{1,3}(?=z))?.|./m
    STARTS_WITH_DIGITS = /\A(?:\d|%[EO]?[CDdeFGgHIjkLlMmNQRrSsTUuVvWwXxYy])/
    ZONE = /\G(?:(?:gmt|utc?)?[-+]\d+(?:[,.:]\d+(?::\d+)?)?|[[:alpha:].\s]+(?:standard|daylight)\s+time\b|
               [[:alpha:]]+(?:\sdst)?\b)/ix

    def initialize(text)
      @text = text
      @position = 0
      @fields = {}
      @century = @afternoon = nil
    end

    # The fields, or nil if the text does not fit.
    def read(template)
      return unless RVM.keeping_last_match { follow(template) }

      @fields[:leftover] = @text.byteslice(@position..) if @position < @text.bytesize
      %i[cwyear year].each { |name| @fields[name] += @century * 100 if @century && @fields[name] }
      @fields[:hour] = @fields[:hour] % 12 + (@afternoon ? 12 : 0) if @fields[:hour] && !@afternoon.nil?
      @fields
    end

    private

    def follow(template)
      pieces = template.scan(PIECE)
      pieces.each_with_index.all? do |piece, index|
        next literal(piece) if piece.size == 1

        directive(piece[-1], STARTS_WITH_DIGITS.match?(pieces[index + 1]))
      end
    end

    def literal(text)
      return take(/\G\s*/) if text.match?(/\A\s\z/)

      @position += text.bytesize if @text.byteslice(@position, text.bytesize) == text
    end

    # `crowded` says that more digits follow at once, so that a field of any length has to take its usual one.
    def directive(letter, crowded)
      case letter
      when "A", "a" then @fields[:wday] = take_name(DAYNAMES, ABBR_DAYNAMES)
      when "B", "b", "h" then @fields[:mon] = take_name(MONTHNAMES, ABBR_MONTHNAMES)
      when "C" then @century = take_signed(crowded && 2)
      when "Y" then full_year(:year, crowded)
      when "G" then full_year(:cwyear, crowded)
      when "L" then fraction(crowded && 3)
      when "N" then fraction(crowded && 9)
      when "P", "p" then meridiem
      when "s" then @fields[:seconds] = take(/\G-?\d+/)&.to_i
      when "Q" then @fields[:seconds] = take(/\G-?\d+/)&.to_i&.quo(1000)
      when "Z", "z" then zone
      when "%" then literal("%")
      else tabled(letter)
      end
    end

    def tabled(letter)
      return follow(EXPANSIONS[letter]) if EXPANSIONS.key?(letter)
      return literal("%#{letter}") unless NUMBERS.key?(letter)

      name, width, range, spaced = NUMBERS[letter]
      number = take_digits(spaced && literal_space ? 1 : width)&.to_i
      return unless range.cover?(number)

      @century ||= number >= 69 ? 19 : 20 if %i[year cwyear].include?(name)
      @fields[name] = number
    end

    def literal_space = take(/\G /)

    def take(pattern)
      return unless @text.byteindex(pattern, @position)

      @position += $~[0].bytesize
      $~[0]
    end

    def take_digits(most)
      digits = take(/\G\d+/)
      return digits unless digits && most && digits.size > most

      @position -= digits.size - most
      digits[0, most]
    end

    def take_signed(most)
      sign = take(/\G[-+]?/)
      digits = take_digits(most)
      "#{sign}#{digits}".to_i if digits
    end

    def take_name(*lists)
      lists.each do |names|
        index = names.index { |name| name&.casecmp?(@text.byteslice(@position, name.size).b) }
        next unless index

        @position += names[index].size
        return index
      end
      nil
    end

    def full_year(name, crowded)
      @century = nil
      @fields[name] = take_signed(crowded && 4)
    end

    def fraction(most)
      sign = take(/\G[-+]?/)
      digits = take_digits(most)
      @fields[:sec_fraction] = "#{sign}0.#{digits}".to_r if digits
    end

    def meridiem
      word = take(/\G[ap](?:m|\.m\.)/i) or return
      @afternoon = word.start_with?("p", "P")
      true
    end

    def zone
      name = take(ZONE) or return
      @fields.update(zone: name, offset: Zones.offset(name))
    end
  end
end
