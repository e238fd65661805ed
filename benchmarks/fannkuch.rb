# Small integer arrays: over every order of a stack of pancakes, the most flips that bring the first one to the top.

def count_flips(order)
  stack = order.dup
  flips = 0
  until (high = stack[0]) == 0
    low = 0
    while low < high
      stack[low], stack[high] = stack[high], stack[low]
      low += 1
      high -= 1
    end
    flips += 1
  end
  flips
end

# Heap's method, in which one swap leads from each order to the next.
def each_order(size)
  order = (0...size).to_a
  swaps = Array.new(size, 0)
  yield order
  level = 1
  while level < size
    if swaps[level] < level
      other = level.even? ? 0 : swaps[level]
      order[other], order[level] = order[level], order[other]
      yield order
      swaps[level] += 1
      level = 1
    else
      swaps[level] = 0
      level += 1
    end
  end
end

def most_flips(size)
  most = 0
  each_order(size) do |order|
    flips = count_flips(order)
    most = flips if flips > most
  end
  most
end

total = Array.new(4) { most_flips(9) }.sum

puts total
abort "wrong result" unless total == 4 * 30
