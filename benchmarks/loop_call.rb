# Calls a method that does next to nothing.

def stride = 3

def walk(goal)
  distance = 0
  distance += stride while distance < goal
  distance
end

total = Array.new(160) { walk(1_500_000) }.sum

puts total
abort "wrong result" unless total == 240_000_000
