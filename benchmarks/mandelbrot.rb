# Floats in local variables: counts the points of a grid that stay in the Mandelbrot set.

SIZE = 700
ITERATIONS = 100

def bounded?(real, imaginary)
  x = y = 0.0
  step = 0
  while step < ITERATIONS
    x_squared = x * x
    y_squared = y * y
    return false if x_squared + y_squared > 4.0

    y = 2.0 * x * y + imaginary
    x = x_squared - y_squared + real
    step += 1
  end
  true
end

inside = 0
SIZE.times do |row|
  imaginary = 2.5 * row / SIZE - 1.25
  SIZE.times { |column| inside += 1 if bounded?(2.5 * column / SIZE - 2.0, imaginary) }
end

puts inside
abort "wrong result" unless inside == 121_433
