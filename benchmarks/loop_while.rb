# A counting loop with nothing in it.

def count_to(limit)
  count = 0
  count += 1 while count < limit
  count
end

total = 0
total += count_to(500_000) while total < 200_000_000

puts total
abort "wrong result" unless total == 200_000_000
