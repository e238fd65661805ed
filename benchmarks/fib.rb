# Recursive calls: Fibonacci numbers, straight from their definition.

def fibonacci(index)
  index < 2 ? index : fibonacci(index - 1) + fibonacci(index - 2)
end

result = fibonacci(37)

puts result
abort "wrong result" unless result == 24_157_817
