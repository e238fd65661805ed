# Date: a day in the Julian or Gregorian calendar.
#
# A Date, like a DateTime, holds the number of its day and the nanoseconds into that day, both in its own zone.
class Date
  include Comparable

  class Error < ArgumentError; end

  VERSION = "3.5.1".freeze
  ITALY = 2_299_161
  ENGLAND = 2_361_222
  JULIAN = Float::INFINITY
  GREGORIAN = -Float::INFINITY

  frozen_names = ->(names) { names.map { |name| name&.dup&.force_encoding(Encoding::US_ASCII).freeze }.freeze }
  MONTHNAMES = frozen_names[%w[January February March April May June July August September October November
                               December].unshift(nil)]
  DAYNAMES = frozen_names[%w[Sunday Monday Tuesday Wednesday Thursday Friday Saturday]]
  ABBR_MONTHNAMES = frozen_names[MONTHNAMES.map { |name| name && name[0, 3] }]
  ABBR_DAYNAMES = frozen_names[DAYNAMES.map { |name| name[0, 3] }]

  SECOND = 1_000_000_000
  DAY = 86_400 * SECOND

  # The letter of each Japanese era, its first day, and the year before its first.
  ERAS = [["R", 2_458_605, 2018], ["H", 2_447_535, 1988], ["S", 2_424_875, 1925], ["T", 2_419_614, 1911],
          ["M", 2_405_160, 1867]].freeze

  Primitive.load_builtin_feature(:"date/calendar")
  Primitive.autoload_embedded(self, :Infinity, "ext/date/infinity.rb")
  { Fields: "fields", FreeText: "free_text", Standards: "standards", Template: "template",
    Zones: "zones" }.each do |name, file|
    Primitive.autoload_embedded(self, name, "ext/date/#{file}.rb")
    private_constant name
  end
  private_constant :SECOND, :DAY, :ERAS, :Calendar

  def jd = @__jd
  def year = @__year
  def month = @__month
  alias mon month
  def day = @__day
  alias mday day
  def start = @__start.to_f
  def wday = (@__jd + 1) % 7
  def yday = @__jd - Calendar.first_of_year(@__year, @__start) + 1
  def cwyear = Calendar.commercial(@__jd, @__start)[0]
  def cweek = Calendar.commercial(@__jd, @__start)[1]
  def cwday = @__jd % 7 + 1
  def mjd = @__jd - 2_400_001
  def ld = @__jd - (ITALY - 1)
  def ajd = (moment - DAY / 2).quo(DAY)
  def amjd = moment.quo(DAY) - 2_400_001
  def day_fraction = @__time == 0 && !(DateTime === self) ? 0 : @__time.quo(DAY)
  def julian? = @__jd < @__start
  def gregorian? = !julian?
  def leap? = julian? ? Date.julian_leap?(@__year) : Date.gregorian_leap?(@__year)
  def infinite? = false

  DAYNAMES.each_with_index { |name, number| define_method(:"#{name.downcase}?") { wday == number } }

  def new_start(start = ITALY) = like(@__jd, @__time, @__offset, Arguments.start(start))
  def italy = new_start(ITALY)
  def england = new_start(ENGLAND)
  def julian = new_start(JULIAN)
  def gregorian = new_start(GREGORIAN)

  def +(other)
    return like(@__jd + other, @__time) if Primitive.integer?(other)

    days = Arguments.numeric(other).to_r
    raise TypeError, "expected numeric" unless Primitive.rational?(days)

    nanoseconds = days * DAY
    like(@__jd, @__time + (Primitive.float?(other) ? nanoseconds.round : nanoseconds))
  end

  def -(other) = Date === other ? (moment - other.moment).quo(DAY) : self + -Arguments.numeric(other)

  def >>(other)
    year, month = (@__year * 12 + @__month - 1 + other).floor.divmod(12)
    day = @__day
    day -= 1 until (found = Calendar.find_civil(year, month + 1, day, @__start)) || day == 1
    like(found || raise(Error, "invalid date"), @__time)
  end

  def <<(other) = self >> -Arguments.numeric(other)
  def next_day(count = 1) = self + count
  def prev_day(count = 1) = self - count
  def next_month(count = 1) = self >> count
  def prev_month(count = 1) = self << count
  def next_year(count = 1) = self >> count * 12
  def prev_year(count = 1) = self << count * 12
  def succ = self + 1
  alias next succ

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

  def <=>(other)
    return moment <=> other.moment if Date === other

    Numeric === other ? ajd <=> other : Primitive.coerce_and_compare(self, other)
  end

  def ===(other)
    return @__jd == other.jd if Date === other

    Numeric === other ? @__jd == other : Primitive.coerce_and_compare(self, other)&.zero?
  end

  def eql?(other) = Date === other && self == other
  def hash = moment.hash

  def deconstruct_keys(keys)
    raise TypeError, "wrong argument type #{keys.class} (expected Array or nil)" unless keys.nil? || Array === keys

    keys ? pattern_fields.slice(*keys) : pattern_fields
  end

  def to_date = self
  def to_datetime = Primitive.allocate_plain(DateTime).place(@__jd, 0, 0, @__start)
  def to_time = Time.local(*Calendar.civil(@__jd, GREGORIAN))

  # Marshal's form counts whole cycles of all the calendars apart, and is in UTC.
  CYCLE = 213_447_717
  private_constant :CYCLE

  def marshal_dump
    days, time = moment.divmod(DAY)
    [*days.divmod(CYCLE), *time.divmod(SECOND), @__offset, start]
  end

  def marshal_load(parts)
    raise TypeError, "expected array" unless Array === parts

    case parts.size
    when 6
      cycles, days, seconds, nanoseconds, offset, start = parts
      place(cycles * CYCLE + days, (seconds + offset) * SECOND + nanoseconds, offset, Arguments.start(start))
    when 3
      ajd, offset, start = parts
      place(0, (ajd + offset) * DAY + DAY / 2, (offset * 86_400).round, Arguments.start(start))
    else raise TypeError, "invalid size"
    end
  end

  def self._load(bytes) = allocate.marshal_load(Marshal.load(bytes))

  protected

  # Nanoseconds since day 0 began in UTC.
  def moment = @__jd * DAY + @__time - @__offset * SECOND

  def place(jd, time, offset, start)
    unless Primitive.fixnum?(time) && time >= 0 && time < DAY
      days, time = time.divmod(DAY)
      jd += days
      time = time.numerator if time.denominator == 1
    end
    @__jd = jd
    @__time = time
    @__offset = offset
    @__start = start
    @__year, @__month, @__day = Calendar.civil(jd, start)
    self
  end

  private

  def like(jd, time, offset = @__offset, start = @__start)
    Primitive.allocate_plain(Primitive.class_of(self)).place(jd, time, offset, start)
  end

  def hour = @__time.div(3600 * SECOND)
  def min = @__time.div(60 * SECOND) % 60
  alias minute min
  def sec = @__time.div(SECOND) % 60
  alias second sec
  def pattern_fields = { year:, month:, day:, yday:, wday: }
end

Primitive.load_builtin_feature(:"date/construction")
Primitive.load_builtin_feature(:"date/formats")
Primitive.load_builtin_feature(:"date/date_time")
