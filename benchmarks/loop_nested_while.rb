# Four `while` loops, one inside another.

def count_cells(side)
  cells = 0
  hour = 0
  while hour < side
    layer = 0
    while layer < side
      row = 0
      while row < side
        column = 0
        while column < side
          cells += 1
          column += 1
        end
        row += 1
      end
      layer += 1
    end
    hour += 1
  end
  cells
end

total = Array.new(150) { count_cells(30) }.sum

puts total
abort "wrong result" unless total == 150 * 30**4
