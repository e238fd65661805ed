# Writes an instance variable.

class Odometer
  attr_reader :reading

  def drive(goal)
    distance = 0
    @reading = (distance += 1) while distance < goal
    self
  end
end

odometer = Odometer.new
total = Array.new(300) { odometer.drive(500_000).reading }.sum

puts total
abort "wrong result" unless total == 150_000_000
