# The methods of Regexp and MatchData that are built from others.
class Regexp
  def self.compile(...) = new(...)

  def self.linear_time?(pattern, *options, timeout: nil)
    Primitive.linear_regexp?(Regexp.new(pattern, *options, timeout: timeout))
  end

  def self.union(*patterns)
    patterns = Primitive.try_to_ary(patterns[0]) || patterns if patterns.size == 1
    return Regexp.new("(?!)") if patterns.empty?
    return Regexp.try_convert(patterns[0]) || Regexp.new(Regexp.escape(patterns[0])) if patterns.size == 1

    fixed = nil
    has_ascii = false
    parts = patterns.map do |pattern|
      regexp = Regexp.try_convert(pattern)
      part = regexp ? Primitive.regexp_with_options(regexp, false) : Regexp.escape(pattern)
      if regexp ? regexp.fixed_encoding? : !part.ascii_only?
        raise ArgumentError, "incompatible encodings: #{fixed} and #{part.encoding}" if fixed && fixed != part.encoding

        fixed = part.encoding
      else
        has_ascii = true
      end
      if has_ascii && fixed && !fixed.ascii_compatible?
        raise ArgumentError, "incompatible encodings: #{fixed} and US-ASCII"
      end

      part
    end
    return Regexp.new(parts.join("|").b) unless fixed

    Regexp.new(parts.join(fixed.ascii_compatible? ? "|" : "|".encode(fixed)).force_encoding(fixed))
  end
end

class MatchData
  def match_length(group) = match(group)&.length
  def hash = [string, regexp, byteoffset(0)].hash

  def inspect
    labels = (0...size).to_a
    regexp.named_captures.each { |name, numbers| numbers.each { |number| labels[number] = name } }
    groups = (1...size).map { |number| " #{labels[number]}:#{self[number].inspect}" }
    "#<#{self.class} #{self[0].inspect}#{groups.join}>"
  end
end
