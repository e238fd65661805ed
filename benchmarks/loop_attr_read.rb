# Calls an attribute reader.

class Gait
  attr_reader :stride

  def initialize(stride)
    @stride = stride
  end
end

def walk(gait, goal)
  distance = 0
  distance += gait.stride while distance < goal
  distance
end

gait = Gait.new(3)
total = Array.new(200) { walk(gait, 1_500_000) }.sum

puts total
abort "wrong result" unless total == 300_000_000
