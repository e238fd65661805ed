# A large array: counts primes by the sieve of Eratosthenes.

def count_primes(limit)
  composite = Array.new(limit + 1, false)
  count = 0
  2.upto(limit) do |number|
    next if composite[number]

    count += 1
    multiple = number * number
    while multiple <= limit
      composite[multiple] = true
      multiple += number
    end
  end
  count
end

total = Array.new(20) { count_primes(1_000_000) }.sum

puts total
abort "wrong result" unless total == 20 * 78_498
