# Reading the date formats that standards fix. Each reader gives the fields, or none if the text does not fit.
#
# A pattern's groups are named after the fields that they hold.
class Date
  module Standards
    WEEKDAY = "(?<weekday>#{ABBR_DAYNAMES.join("|")})".freeze
    MONTH = "(?<month>#{ABBR_MONTHNAMES.compact.join("|")})".freeze
    FULL_CLOCK = '(?<hour>\d\d):(?<min>\d\d):(?<sec>\d\d)'.freeze
    FRACTION = '(?:[,.](?<sec_fraction>\d+))?'.freeze
    ISO_ZONE = '(?<zone>z|[-+]\d+(?::?\d\d)?)?'.freeze
    EXTENDED_CLOCK = "(?<hour>\\d\\d):(?<min>\\d\\d)(?::(?<sec>\\d\\d)#{FRACTION})?#{ISO_ZONE}".freeze
    BASIC_CLOCK = "(?<hour>\\d\\d)(?<min>\\d\\d)(?:(?<sec>\\d\\d)#{FRACTION})?#{ISO_ZONE}".freeze
    XML_ZONE = '(?<zone>z|[-+]\d\d:\d\d)'.freeze

    EXTENDED_DAYS = [
      '(?:(?<short_year>[-+]?\d{2,})|-)-(?<mon>\d\d)(?:-(?<mday>\d\d))?', '---(?<mday>\d\d)',
      '(?<short_year>[-+]?\d{2,})?-(?<yday>\d{3})', '(?<short_cwyear>\d{4}|\d\d)?-w(?<cweek>\d\d)-(?<cwday>\d)',
      '-w-(?<cwday>\d)'
    ].freeze
    BASIC_DAYS = [
      '(?:(?<short_year>\d{4}|\d\d)|--)(?<mon>\d\d)(?<mday>\d\d)', '---(?<mday>\d\d)',
      '(?:(?<short_year>\d{4}|\d\d)|-)?(?<yday>\d{3})', '(?<short_cwyear>\d{4}|\d\d)w(?<cweek>\d\d)(?<cwday>\d)',
      '-w(?:(?<cweek>\d\d)|-)(?<cwday>\d)'
    ].freeze

    SOURCES = {
      iso8601: [*EXTENDED_DAYS.map { |day| "#{day}(?:t#{EXTENDED_CLOCK})?" },
                *BASIC_DAYS.map { |day| "#{day}(?:t?#{BASIC_CLOCK})?" }, EXTENDED_CLOCK, BASIC_CLOCK],
      rfc3339: ["(?<year>-?\\d{4})-(?<mon>\\d\\d)-(?<mday>\\d\\d)[t\\s]#{FULL_CLOCK}#{FRACTION}#{XML_ZONE}"],
      xmlschema: ["(?<year>-?\\d{4,})(?:-(?<mon>\\d\\d)(?:-(?<mday>\\d\\d))?)?(?:t#{FULL_CLOCK}#{FRACTION})?",
                  FULL_CLOCK + FRACTION, '--(?<mon>\d\d)(?:-(?<mday>\d\d))?', '---(?<mday>\d\d)']
        .map { |source| "#{source}#{XML_ZONE}?" },
      rfc2822: ["(?:#{WEEKDAY}\\s*,\\s+)?(?<mday>\\d\\d?)\\s+#{MONTH}\\s+(?<mail_year>-?\\d{2,})\\s+" \
                '(?<hour>\d\d):(?<min>\d\d)(?::(?<sec>\d\d))?\s*(?<zone>[-+]\d{4}|[[:alpha:]]+\b)'],
      httpdate: ["#{WEEKDAY}\\s*,\\s+(?<mday>\\d\\d)\\s+#{MONTH}\\s+(?<year>-?\\d{4})\\s+#{FULL_CLOCK}\\s+(?<zone>gmt)",
                 "(?<weekday>#{DAYNAMES.join("|")})\\s*,\\s+(?<mday>\\d\\d)\\s*-\\s*#{MONTH}\\s*-\\s*" \
                 "(?<short_year>\\d\\d)\\s+#{FULL_CLOCK}\\s+(?<zone>gmt)",
                 "#{WEEKDAY}\\s+#{MONTH}\\s+(?<mday>\\d\\d?)\\s+#{FULL_CLOCK}\\s+(?<year>\\d{4})"],
      jisx0301: ["(?<era_year>[mtshr]?\\d\\d)\\.(?<mon>\\d\\d)\\.(?<mday>\\d\\d)(?:t(?:#{EXTENDED_CLOCK})?)?"]
    }.freeze

    @patterns = Hash.new { |patterns, source| patterns[source] = /\A\s*#{source}\s*\z/i }

    class << self
      def read(standard, text)
        SOURCES[standard].each do |source|
          match = @patterns[source].match(text) or next
          fields = {}
          match.named_captures.each { |name, part| add(fields, name, part) if part }
          order = Text::ORDERS[standard]
          return order ? fields.slice(*order) : fields
        end
        standard == :jisx0301 ? read(:iso8601, text) : {}
      end

      def weekday(name) = ABBR_DAYNAMES.index(name[0, 3].capitalize)
      def month(name) = ABBR_MONTHNAMES.index(name[0, 3].capitalize)
      def fraction(digits) = digits.to_i.quo(10**digits.size)
      def nearest_year(year, pivot = 69) = year + (year >= pivot ? 1900 : 2000)

      def era_year(text) = Primitive.date_year_before_era(text.ord) + text.delete("^0-9").to_i

      private

      def add(fields, name, part)
        case name
        when "weekday" then fields[:wday] = weekday(part)
        when "month" then fields[:mon] = month(part)
        when "short_year" then fields[:year] = part.size < 4 ? nearest_year(part.to_i) : part.to_i
        when "short_cwyear" then fields[:cwyear] = part.size < 4 ? nearest_year(part.to_i) : part.to_i
        when "mail_year" then fields[:year] = part.size < 4 ? nearest_year(part.to_i, 50) : part.to_i
        when "era_year" then fields[:year] = era_year(part)
        when "sec_fraction" then fields[:sec_fraction] = fraction(part)
        when "zone" then fields.update(zone: part, offset: Primitive.date_zone_offset(part))
        else fields[name.to_sym] = part.to_i
        end
      end
    end
  end
end
