# Date, a day in the Julian or Gregorian calendar, and DateTime, which adds a time and a zone. Most methods are native.
class Date
  class Error < ArgumentError; end

  VERSION = "3.5.1".freeze

  frozen_names = ->(names) { names.map { |name| name&.dup&.force_encoding(Encoding::US_ASCII).freeze }.freeze }
  MONTHNAMES = frozen_names[[nil, *(1..12).map { |month| new(2000, month).strftime("%B") }]]
  DAYNAMES = frozen_names[Array.new(7) { |weekday| jd(weekday - 1).strftime("%A") }]
  ABBR_MONTHNAMES = frozen_names[MONTHNAMES.map { |name| name && name[0, 3] }]
  ABBR_DAYNAMES = frozen_names[DAYNAMES.map { |name| name[0, 3] }]

  Primitive.autoload_embedded(self, :Infinity, "ext/date/infinity.rb")
  Primitive.autoload_embedded(self, :FreeText, "ext/date/free_text.rb")
  Primitive.autoload_embedded(self, :Standards, "ext/date/standards.rb")

  # Marshal's form counts whole cycles of all the calendars apart.
  CYCLE = 213_447_717
  DAY = 86_400
  private_constant :FreeText, :Standards, :CYCLE, :DAY

  def infinite? = false

  def step(limit, days = 1)
    return to_enum(:step, limit, days) unless block_given?

    direction = Primitive.order_sign(days <=> 0, days, 0)
    date = self
    while direction == 0 || Primitive.order_sign(date <=> limit, date, limit) != direction
      yield date
      date += days
    end
    self
  end

  def upto(limit, &block) = block ? step(limit, 1, &block) : to_enum(:upto, limit)
  def downto(limit, &block) = block ? step(limit, -1, &block) : to_enum(:downto, limit)

  def deconstruct_keys(keys)
    raise TypeError, "wrong argument type #{keys.class} (expected Array or nil)" unless keys.nil? || Array === keys

    fields = { year:, month:, day:, yday:, wday: }
    fields.update(hour:, min:, sec:, sec_fraction:, zone:) if DateTime === self
    keys ? fields.slice(*keys) : fields
  end

  def inspect
    format("#<%s: %s ((%dj,%ds,%pn),%+ds,%.0fj)>", self.class, self, *Primitive.date_utc_parts(self), start)
      .force_encoding(Encoding::US_ASCII)
  end

  def marshal_dump
    days, *rest = Primitive.date_utc_parts(self)
    parts = [*days.divmod(CYCLE), *rest, start]
    instance_variables.each { |name| parts.instance_variable_set(name, instance_variable_get(name)) }
    parts
  end

  # The shorter forms are those of Ruby 1.6 and 1.8.
  def marshal_load(parts)
    raise TypeError, "expected array" unless Array === parts

    parts.instance_variables.each { |name| instance_variable_set(name, parts.instance_variable_get(name)) }
    case parts
    in [cycles, days, seconds, nanoseconds, offset, start]
      Primitive.date_restore(self, (cycles * CYCLE + days) * DAY + seconds, nanoseconds, offset, start)
    in [ajd, offset, start]
      Primitive.date_restore(self, DAY / 2, ajd * DAY * 1_000_000_000, (offset * DAY).round, start)
    in [days, Numeric => start] then Primitive.date_restore(self, days * DAY, 0, 0, start)
    in [days, gregorian] then Primitive.date_restore(self, days * DAY, 0, 0, gregorian ? GREGORIAN : JULIAN)
    else raise TypeError, "invalid size"
    end
  end

  def self._load(bytes) = allocate.marshal_load(Marshal.load(bytes))
end

Primitive.load_builtin_feature(:"date/parsing")
