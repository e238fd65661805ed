# Writing a Date as text.
class Date
  def strftime(template = "%Y-%m-%d".encode(Encoding::US_ASCII)) = render(Primitive.to_str(template))
  def to_s = ascii("%Y-%m-%d")
  def iso8601 = ascii("%Y-%m-%d")
  alias xmlschema iso8601
  def rfc3339 = ascii("%Y-%m-%dT%H:%M:%S%:z")
  def rfc2822 = ascii("%a, %-d %b %Y %T %z")
  alias rfc822 rfc2822
  def httpdate = like(0, moment, 0).ascii("%a, %d %b %Y %T GMT")
  def ctime = ascii("%a %b %e %H:%M:%S %Y")
  alias asctime ctime

  def jisx0301
    letter, _first_day, base_year = ERAS.find { |era| @__jd >= era[1] }
    ascii(letter ? format("%s%02d.%%m.%%d", letter, @__year - base_year) : "%F")
  end

  def inspect
    days, time = moment.divmod(DAY)
    seconds, nanoseconds = time.divmod(SECOND)
    format("#<%s: %s ((%dj,%ds,%pn),%+ds,%.0fj)>", self.class, self, days, seconds, nanoseconds, @__offset, start)
      .force_encoding(Encoding::US_ASCII)
  end

  protected

  def ascii(template) = render(template).force_encoding(Encoding::US_ASCII)

  private

  def render(template)
    fields = [@__year, @__month, @__day, hour, min, sec, wday, yday]
    zone = template.include?("Z") || template.include?("+") ? zone_text : ""
    Primitive.format_date(template, fields, moment - Calendar::UNIX_EPOCH * DAY, @__offset, zone)
  end

  def zone_text
    format("%s%02d:%02d", @__offset < 0 ? "-" : "+", *(@__offset.abs / 60).divmod(60))
      .force_encoding(Encoding::US_ASCII)
  end
end
