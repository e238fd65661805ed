# Floats through blocks: the largest eigenvalue of the Hilbert matrix, by repeated multiplication.

SIZE = 1000

def entry(row, column) = 1.0 / (row + column + 1)

def multiply(vector)
  (0...vector.size).map do |row|
    sum = 0.0
    vector.each_with_index { |value, column| sum += entry(row, column) * value }
    sum
  end
end

def length_of(vector) = Math.sqrt(vector.inject(0.0) { |sum, value| sum + value * value })

vector = Array.new(SIZE, 1.0)
norm = 0.0
20.times do
  vector = multiply(vector)
  norm = length_of(vector)
  vector.map! { |value| value / norm }
end
digits = format("%.9f", norm)

puts digits
abort "wrong result" unless digits == "2.443151616"
