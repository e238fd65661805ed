# Integer's iterators, and the methods that follow from its arithmetic.
class Integer
  def times
    return Primitive.enumerator_with_size(self, :times, self < 0 ? 0 : self) unless block_given?
    index = 0
    while index < self
      yield index
      index += 1
    end
    self
  end

  def upto(limit)
    return RVM::Steps.counting_enumerator(self, :upto, limit, 1) unless block_given?
    number = self
    until number > limit
      yield number
      number += 1
    end
    self
  end

  def downto(limit)
    return RVM::Steps.counting_enumerator(self, :downto, limit, -1) unless block_given?
    number = self
    until number < limit
      yield number
      number -= 1
    end
    self
  end

  def succ = self + 1
  alias next succ
  def pred = self - 1
  def even? = self & 1 == 0
  def odd? = self & 1 == 1
  def zero? = self == 0
  def integer? = true
  def to_i = self
  alias to_int to_i
  def ord = self
  def numerator = self
  def denominator = 1

  def allbits?(mask)
    mask = Primitive.to_int(mask)
    self & mask == mask
  end

  def anybits?(mask) = self & Primitive.to_int(mask) != 0
  def nobits?(mask) = self & Primitive.to_int(mask) == 0
  def ceildiv(other) = -div(0 - other)
  def gcdlcm(other) = [gcd(other), lcm(other)]
  def remainder(other) = Primitive.integer?(other) ? Primitive.integer_remainder(self, other) : super
  def coerce(other) = Primitive.integer?(other) ? [other, self] : [Float(other), to_f]
end
