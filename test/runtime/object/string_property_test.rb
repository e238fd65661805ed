# Strings share bytes and cache what they know of them, which must never show. The model is a list of code points.

require_relative "../../support/properties"

def random_code_points(random, count) = Array.new(count) { [97, 98, 32, 0xe9, 0x4e16, 0x1f600].sample(random:) }

def edit_alike(string, model, random)
  points = random_code_points(random, random.rand(4))
  text = points.pack("U*")
  start = random.rand(0..model.size)
  length = random.rand(5)
  case random.rand(7)
  when 0 then (string << text) && model.concat(points)
  when 1 then string.insert(start, text) && model.insert(start, *points)
  when 2 then string[start, length] = (model[start, length] = points).pack("U*")
  when 3 then assert_equal model.slice!(start, length), string.slice!(start, length).codepoints
  when 4 then string.reverse! && model.reverse!
  when 5 then [string.tr!("a", "é"), model.map! { _1 == 97 ? 0xe9 : _1 }]
  else assert_equal (start..model.size).find { model[_1, points.size] == points }, string.index(text, start)
  end
end

test "editing one of many substrings keeps each equal to its code points" do
  for_seeds(12) do |random|
    pairs = [[+"ab" * 40, [97, 98] * 40]]
    150.times do
      string, model = pairs.sample(random:)
      start = random.rand(0..model.size)
      pairs << [string[start..], model[start..]] << [string.dup, model.dup] if random.rand(10) == 0
      edit_alike(string, model, random)
      assert_equal [model.size, model.pack("U*"), model[start]], [string.size, string, string[start]&.ord]
    end
    assert_equal pairs.map(&:last), (pairs.map { |string, _| string.codepoints })
  end
end
