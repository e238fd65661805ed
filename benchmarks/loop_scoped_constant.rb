# Reads a constant through the name of its module.

module Gait
  STRIDE = 3
end

def walk(goal)
  distance = 0
  distance += Gait::STRIDE while distance < goal
  distance
end

total = Array.new(300) { walk(1_500_000) }.sum

puts total
abort "wrong result" unless total == 450_000_000
