# A Hash behaves as a list of pairs does, through growth, deletion and colliding keys.

require_relative "../../support/properties"

CollidingKey = Struct.new(:number) { def hash = number % 3 }

def random_key(random)
  number = random.rand(60)
  [number, number.to_s, :"k#{number}", number + 0.5, 2**70 + number, [number], CollidingKey.new(number)].sample(random:)
end

test "random operations leave a Hash equal to a list of pairs" do
  for_seeds(12) do |random|
    hash = {}
    pairs = []
    250.times do |step|
      key = random_key(random)
      index = pairs.index { |other, _| other.eql?(key) }
      case random.rand(20)
      when 0..9 then pairs[index || pairs.size] = [key, hash[key] = step]
      when 10..12 then assert_equal (pairs.delete_at(index)[1] if index), hash.delete(key)
      when 13 then assert_equal pairs.shift, hash.shift
      when 14 then [hash, pairs].each { |each| each.delete_if { |_, value| value % 11 == step % 11 } }
      when 15 then hash = hash.dup.rehash
      when 16 then hash = {}.merge(hash).transform_values(&:itself)
      else assert_equal [!index.nil?, (pairs[index][1] if index)], [hash.key?(key), hash[key]]
      end
    end
    assert_equal pairs, hash.to_a
  end
end
