# Reading, comparing and shifting Times. A Time counts nanoseconds since 1970, exactly.
class Time
  module Exact
    NANOSECONDS = 1_000_000_000

    def self.whole(number) = Primitive.rational?(number) && number.denominator == 1 ? number.numerator : number

    # An Integer, or a Rational that is not whole.
    def self.number(value)
      return value if Primitive.integer?(value)
      unless value.nil? || Primitive.string?(value) || !Primitive.responds_to?(value, :to_int)
        return Primitive.responds_to?(value, :to_r) ? whole(value.to_r) : Primitive.to_int(value)
      end
      raise TypeError, "can't convert #{Primitive.class_of(value)} into an exact number"
    end

    def self.nanoseconds(seconds) = whole(number(seconds) * NANOSECONDS)

    # Rounds twice, as CRuby does.
    def self.float_seconds(nanoseconds)
      quick = Primitive.fixnum?(nanoseconds) && nanoseconds % NANOSECONDS != 0
      quick ? nanoseconds.to_f / NANOSECONDS : nanoseconds.fdiv(NANOSECONDS)
    end

    # Another moment, in the same zone as `model`.
    def self.like(model, nanoseconds, klass = Time)
      time = Primitive.time_allocate(klass)
      mode = Primitive.time_mode(model)
      return Zones.place(time, whole(nanoseconds), Primitive.time_zone(model)) if mode == :object
      Primitive.time_set(time, whole(nanoseconds), mode, model.utc_offset, Primitive.time_zone(model))
    end

    def self.place(time, nanoseconds, zone)
      zone.nil? ? Primitive.time_set(time, nanoseconds, :local, nil, nil) : Zones.place(time, nanoseconds, zone)
    end

    def self.in_utc(time, nanoseconds) = Primitive.time_set(time, nanoseconds, :utc, 0, :UTC)

    def self.round(time, digits, operator)
      digits = digits.nil? ? 0 : Primitive.to_int(digits)
      raise ArgumentError, "negative ndigits given" if digits < 0
      unit = Primitive.make_rational(NANOSECONDS, 10**digits)
      steps = Primitive.time_nanoseconds(time) / unit
      steps = operator == :round ? (steps + Primitive.make_rational(1, 2)).floor : steps.__send__(operator)
      like(time, steps * unit)
    end
  end
  private_constant :Exact

  Primitive.autoload_embedded(self, :Zones, "core/time/zones.rb")
  Primitive.autoload_embedded(self, :Fields, "core/time/fields.rb")
  Primitive.autoload_embedded(self, :Packed, "core/time/packed.rb")
  private_constant :Zones, :Fields, :Packed

  def self.now(in: nil) = Exact.place(Primitive.time_allocate(self), Primitive.time_now, { in: }[:in])

  def self.at(seconds, fraction = (no_fraction = true; nil), unit = :microsecond, in: nil)
    zone = { in: }[:in]
    if no_fraction && Primitive.kind_of?(seconds, Time)
      nanoseconds = Primitive.time_nanoseconds(seconds)
      return Exact.like(seconds, nanoseconds, self) if zone.nil?
    else
      nanoseconds = Exact.nanoseconds(seconds)
    end
    unless no_fraction
      scale = { millisecond: 1_000_000, usec: 1000, microsecond: 1000, nsec: 1, nanosecond: 1 }[unit]
      raise ArgumentError, "unexpected unit: #{unit}" unless scale
      nanoseconds = Exact.whole(nanoseconds + Exact.number(fraction) * scale)
    end
    Exact.place(Primitive.time_allocate(self), nanoseconds, zone)
  end

  def self.utc(*fields) = Fields.from_list(Primitive.time_allocate(self), fields, "UTC")
  def self.local(*fields) = Fields.from_list(Primitive.time_allocate(self), fields, nil)
  singleton_class.alias_method :gm, :utc
  singleton_class.alias_method :mktime, :local

  def initialize(*fields, in: nil, precision: 9)
    zone = { in: }[:in]
    raise TypeError, "already initialized Time" if Primitive.time_initialised?(self)
    fields.empty? ? Exact.place(self, Primitive.time_now, zone) : Fields.from_arguments(self, fields, zone, precision)
  end

  alias mon month
  alias mday day
  alias tv_sec to_i
  alias gmt_offset utc_offset
  alias gmtoff utc_offset

  def nsec = (Primitive.time_nanoseconds(self) % Exact::NANOSECONDS).floor
  alias tv_nsec nsec
  def usec = nsec / 1000
  alias tv_usec usec
  def subsec = Exact.whole(to_r % 1)
  def to_r = Primitive.time_nanoseconds(self).quo(Exact::NANOSECONDS)
  def to_f = Exact.float_seconds(Primitive.time_nanoseconds(self))
  def to_a = [sec, min, hour, day, month, year, wday, yday, isdst, zone]
  def sunday? = wday == 0
  def monday? = wday == 1
  def tuesday? = wday == 2
  def wednesday? = wday == 3
  def thursday? = wday == 4
  def friday? = wday == 5
  def saturday? = wday == 6
  def utc? = Primitive.time_mode(self) == :utc
  alias gmt? utc?

  def zone
    zone = Primitive.time_zone(self)
    Primitive.symbol?(zone) ? zone.name.dup : zone
  end

  def isdst
    zone = Primitive.time_zone(self)
    return Primitive.time_daylight_saving?(self) unless Primitive.time_mode(self) == :object
    Primitive.responds_to?(zone, :dst?) && zone.dst?(Zones.wall_clock(to_i)) ? true : false
  end
  alias dst? isdst

  def deconstruct_keys(keys)
    unless keys.nil? || Primitive.array?(keys)
      raise TypeError, "wrong argument type #{Primitive.class_of(keys)} (expected Array or nil)"
    end
    fields = { year:, month:, day:, yday:, wday:, hour:, min:, sec:, subsec:, dst: dst?, zone: }
    keys ? fields.merge(mon: month).slice(*keys) : fields
  end

  def +(other)
    raise TypeError, "time + time?" if Primitive.kind_of?(other, Time)
    Exact.like(self, Primitive.time_nanoseconds(self) + Exact.nanoseconds(other))
  end

  def -(other)
    nanoseconds = Primitive.time_nanoseconds(self)
    return Exact.like(self, nanoseconds - Exact.nanoseconds(other)) unless Primitive.kind_of?(other, Time)
    Exact.float_seconds(nanoseconds - Primitive.time_nanoseconds(other))
  end

  def <=>(other)
    return Primitive.time_nanoseconds(self) <=> Primitive.time_nanoseconds(other) if Primitive.kind_of?(other, Time)
    return unless Primitive.begin_visit(:<=>, self)
    begin
      order = other <=> self
      order && -Primitive.order_sign(order, self, other)
    ensure
      Primitive.end_visit(:<=>, self)
    end
  end

  def eql?(other)
    Primitive.kind_of?(other, Time) && Primitive.time_nanoseconds(self) == Primitive.time_nanoseconds(other)
  end

  def hash = Primitive.time_nanoseconds(self).hash
  def round(digits = nil) = Exact.round(self, digits, :round)
  def floor(digits = nil) = Exact.round(self, digits, :floor)
  def ceil(digits = nil) = Exact.round(self, digits, :ceil)

  def utc = utc? ? self : Exact.in_utc(self, Primitive.time_nanoseconds(self))
  alias gmtime utc
  def getutc = Exact.in_utc(Primitive.time_allocate(Primitive.class_of(self)), Primitive.time_nanoseconds(self))
  alias getgm getutc

  def localtime(zone = nil)
    return self if zone.nil? && %i[local object].include?(Primitive.time_mode(self))
    Zones.place(self, Primitive.time_nanoseconds(self), zone)
  end

  def getlocal(zone = nil)
    Exact.place(Primitive.time_allocate(Primitive.class_of(self)), Primitive.time_nanoseconds(self), zone)
  end

  def to_s = strftime(utc? ? "%Y-%m-%d %H:%M:%S UTC" : "%Y-%m-%d %H:%M:%S %z").force_encoding(Encoding::US_ASCII)
  def ctime = strftime("%a %b %e %T %Y").force_encoding(Encoding::US_ASCII)
  alias asctime ctime

  def inspect
    text = strftime("%Y-%m-%d %H:%M:%S")
    if Primitive.rational?(Primitive.time_nanoseconds(self))
      text << " " << subsec.to_s
    elsif nsec != 0
      text << strftime(".%N").tr("0", " ").rstrip.tr(" ", "0")
    end
    text << (utc? ? " UTC" : strftime(" %::z").delete_suffix(":00").delete(":"))
    text.force_encoding(Encoding::US_ASCII)
  end

  def xmlschema(digits = 0)
    digits = Primitive.to_long(digits)
    strftime("%Y-%m-%dT%H:%M:%S#{".%#{digits}N" if digits > 0}#{utc? ? "Z" : "%:z"}")
  end
  alias iso8601 xmlschema

  def self._load(bytes) = Packed.load(Primitive.time_allocate(self), bytes)
  private_class_method :_load

  private

  def _dump(_limit = nil) = Packed.dump(self)
  def zone_abbreviation = Zones.abbreviation(self)
end
