# Arrays share their storage with slices and copies, which must never show.

require_relative "../../support/properties"

# The model of an Array of letters is a String.
def change_alike(array, model, random)
  letters = Array.new(random.rand(4)) { random.rand(97..122).chr }
  start = random.rand(0..array.size)
  length = random.rand(5)
  case random.rand(8)
  when 0 then array.push(*letters) && model.concat(*letters)
  when 1 then array.unshift(*letters) && model.prepend(*letters)
  when 2 then assert_equal model.slice!(0, length), array.shift(length).join
  when 3 then assert_equal model.slice!(-1), array.pop
  when 4 then model[start, length] = (array[start, length] = letters).join
  when 5 then array.insert(start, *letters) && model.insert(start, letters.join)
  when 6 then assert_equal model.slice!(start, length), array.slice!(start, length).join
  else array.reverse! && model.reverse!
  end
end

test "changing one of many slices and copies leaves the others alone" do
  for_seeds(12) do |random|
    pairs = [[[*"a".."z"] * 3, [*"a".."z"].join * 3]]
    150.times do
      array, model = pairs.sample(random:)
      start = random.rand(0..array.size)
      pairs << [array[start..], model.chars[start..].join] << [array.dup, model.chars.join] if random.rand(10) == 0
      change_alike(array, model, random)
    end
    assert_equal pairs.map(&:last), (pairs.map { |array, _| array.join })
  end
end
