# Reads a constant.

STRIDE = 3

def walk(goal)
  distance = 0
  distance += STRIDE while distance < goal
  distance
end

total = Array.new(300) { walk(1_500_000) }.sum

puts total
abort "wrong result" unless total == 450_000_000
