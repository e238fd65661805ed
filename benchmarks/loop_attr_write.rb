# Calls an attribute writer.

class Odometer
  attr_accessor :reading
end

def drive(odometer, goal)
  distance = 0
  odometer.reading = (distance += 1) while distance < goal
  odometer.reading
end

odometer = Odometer.new
total = Array.new(200) { drive(odometer, 500_000) }.sum

puts total
abort "wrong result" unless total == 100_000_000
