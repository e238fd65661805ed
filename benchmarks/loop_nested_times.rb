# Four `times` blocks, one inside another, that change a variable outside them all.

def count_cells(side)
  cells = 0
  side.times do
    side.times do
      side.times do
        side.times { cells += 1 }
      end
    end
  end
  cells
end

total = Array.new(150) { count_cells(25) }.sum

puts total
abort "wrong result" unless total == 150 * 25**4
