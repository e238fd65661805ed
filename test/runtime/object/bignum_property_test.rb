# Integers around the edges of a fixnum, a word and two words obey the laws of arithmetic.

require_relative "../../support/properties"

def random_integer(random)
  bits = [0, 31, 61, 62, 63, 64, 65, 126, 127, 128, 129, 300].sample(random:)
  magnitude = random.rand(2) == 0 ? 2**bits + random.rand(-2..2) : random.rand(2**bits + 1)
  random.rand(2) == 0 ? magnitude : -magnitude
end

# From the decimal digits, with small numbers only.
def residue(number, prime)
  magnitude = number.to_s.delete("-").each_char.inject(0) { |sum, digit| (sum * 10 + digit.to_i) % prime }
  number < 0 ? -magnitude % prime : magnitude
end

test "sums, products and quotients agree with their residues" do
  for_seeds(300) do |random|
    left, right = Array.new(2) { random_integer(random) }
    %i[+ - *].each do |operator|
      expected = residue(left, 1_000_003).send(operator, residue(right, 1_000_003)) % 1_000_003
      assert_equal expected, residue(left.send(operator, right), 1_000_003)
    end
    next if right == 0

    quotient, remainder = left.divmod(right)
    assert_equal left, quotient * right + remainder
    assert remainder.abs < right.abs && (remainder == 0 || remainder.negative? == right.negative?)
  end
end

test "bit operations, shifts and digits agree with arithmetic" do
  for_seeds(300) do |random|
    left, right = Array.new(2) { random_integer(random) }
    count = random.rand(140)
    base = random.rand(2..36)
    assert_equal [left + right, left ^ right], [(left & right) + (left | right), (left | right) - (left & right)]
    assert_equal [left * 2**count, left / 2**count, left / 2**count % 2], [left << count, left >> count, left[count]]
    assert_equal [left, -left - 1, left.hash], [left.to_s(base).to_i(base), ~left, (left + right - right).hash]
    assert Integer.sqrt(left.abs).then { |root| root**2 <= left.abs && left.abs < (root + 1)**2 }
  end
end
