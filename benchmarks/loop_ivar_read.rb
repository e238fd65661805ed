# Reads an instance variable.

class Walker
  def initialize(stride)
    @stride = stride
  end

  def walk(goal)
    distance = 0
    distance += @stride while distance < goal
    distance
  end
end

walker = Walker.new(3)
total = Array.new(300) { walker.walk(1_500_000) }.sum

puts total
abort "wrong result" unless total == 450_000_000
