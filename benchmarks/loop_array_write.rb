# Writes an element of an Array.

def drive(readings, slot, goal)
  distance = 0
  readings[slot] = (distance += 1) while distance < goal
  readings[slot]
end

readings = [0, 0, 0]
total = Array.new(200) { |trip| drive(readings, trip % 3, 500_000) }.sum

puts total
abort "wrong result" unless total == 100_000_000
