# Making a Date or a DateTime from text, of no fixed form or by a standard.
class Date
  module Text
    LIMIT = 128

    # The order in which each reader finds the fields of a plain timestamp.
    FREE_ORDER = %i[zone hour min sec sec_fraction year mon mday offset].freeze
    ORDERS = {
      iso8601: %i[mday yday cweek cwday year cwyear mon hour min sec sec_fraction zone offset].freeze,
      rfc3339: %i[year mon mday hour min sec zone offset sec_fraction].freeze,
      xmlschema: %i[year mon mday hour min sec sec_fraction zone offset].freeze
    }.freeze

    def self.checked(value, limit)
      text = Primitive.to_str(value)
      raise ArgumentError, "invalid string (not ASCII compatible)" unless text.encoding.ascii_compatible?
      if limit && text.bytesize > limit
        raise ArgumentError, "string length (#{text.bytesize}) exceeds the limit #{limit}"
      end

      text
    end

    def self.free_fields(value, complete_year, limit)
      text = checked(value, limit)
      Primitive.date_read_timestamp(text, FREE_ORDER, true) || FreeText.new(text).read(complete_year)
    end

    def self.standard_fields(standard, value, limit)
      return {} if value.nil?

      text = checked(value, limit)
      fields = ORDERS[standard] && Primitive.date_read_timestamp(text, ORDERS[standard], false)
      return fields if fields && (standard != :rfc3339 || fields.key?(:zone))

      Standards.read(standard, text)
    end
  end
  private_constant :Text

  class << self
    def _parse(text, complete_year = true, limit: Text::LIMIT) = Text.free_fields(text, complete_year, limit)

    def parse(text = "-4712-01-01", complete_year = true, start = ITALY, limit: Text::LIMIT)
      Primitive.date_from_fields(self, Text.free_fields(text, complete_year, limit), start)
    end

    { iso8601: :iso8601, rfc3339: :rfc3339, xmlschema: :xmlschema, rfc2822: :rfc2822, rfc822: :rfc2822,
      httpdate: :httpdate, jisx0301: :jisx0301 }.each do |name, standard|
      define_method(:"_#{name}") { |text, limit: Text::LIMIT| Text.standard_fields(standard, text, limit) }
      define_method(name) do |text = (no_text = true; nil), start = ITALY, limit: Text::LIMIT|
        Primitive.date_from_fields(self, no_text ? { jd: 0 } : Text.standard_fields(standard, text, limit), start)
      end
    end
  end
end
