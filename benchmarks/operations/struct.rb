# Struct and Data.

operation "Struct" do |size|
  point = Struct.new(:x, :y)
  -> { Array.new(size) { |number| point.new(number, 1) }.count { |each| each == point.new(each.y, 1) } }
end
