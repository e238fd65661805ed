# Reads an element of an Array.

def walk(strides, goal)
  distance = 0
  distance += strides[1] while distance < goal
  distance
end

total = Array.new(250) { walk([2, 3, 5], 1_500_000) }.sum

puts total
abort "wrong result" unless total == 375_000_000
