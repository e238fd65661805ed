# Writing a BigDecimal as text.
class BigDecimal < Numeric
  # The format is an optional "+" or " " for positive numbers, a size for groups of digits, and "F" or "E".
  def to_s(format = nil)
    text = Primitive.try_to_str(format)
    group = text ? text.delete("^0-9").to_i : Primitive.to_long(format || 0)
    raise ArgumentError, "argument must be positive" if format && !text && group <= 0

    positive = text&.start_with?("+", " ") && !nan? ? text[0] : ""
    "#{sign < 0 ? "-" : positive}#{magnitude_text(group, text&.count("fF")&.positive?)}"
      .force_encoding(Encoding::US_ASCII)
  end

  def inspect = "#{"-" if sign < 0}#{magnitude_text(0, false)}".force_encoding(Encoding::US_ASCII)
  def split = [sign <=> 0, finite? ? @__coefficient.abs.to_s : abs.to_s, 10, exponent]

  # CRuby notes the room that the digits take, in words of nine on either side of the point.
  def _dump(_limit = nil) = "#{[((exponent + 8) / 9 - @__power / 9) * 9, 9].max}:#{self}"

  private

  def magnitude_text(group, plain)
    return @__special.abs.to_s if @__special

    digits = @__coefficient.abs.to_s
    return "0.#{grouped(digits, group)}e#{exponent}" unless plain

    digits = (digits + "0" * [@__power, 0].max).rjust(scale + 1, "0")
    whole = digits[0, digits.size - scale]
    "#{grouped(whole.reverse, group).reverse}.#{scale == 0 ? "0" : grouped(digits[-scale..], group)}"
  end

  def grouped(digits, size) = size == 0 ? digits : digits.chars.each_slice(size).map(&:join).join(" ")
end
