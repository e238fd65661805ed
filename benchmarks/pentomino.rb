# Bit masks just too wide for a machine word: fits the twelve pentominoes into a rectangle of 4 by 15.

WIDTH = 4
LENGTH = 15
STRIDE = WIDTH + 1 # Each row ends in a wall, so a piece cannot wrap round.
DRAWINGS = %w[
  .xx/xx./.x. xxxxx x.../xxxx xx../.xxx xxx/xx. xxx/.x./.x. x.x/xxx x../x../xxx x../xx./.xx .x./xxx/.x. .x../xxxx
  xx./.x./.xx
].freeze

def cells_of(drawing)
  drawing.split("/").each_with_index.flat_map do |line, row|
    (0...line.size).select { |column| line[column] == "x" }.map { |column| [row, column] }
  end
end

# Each way of laying the piece down, as a mask whose lowest bit is its first cell.
def masks_of(cells)
  turns = Array.new(4) { cells = cells.map { |row, column| [column, -row] } }
  (turns + turns.map { |turn| turn.map(&:reverse) }).map do |shape|
    top, left = shape.min
    shape.sum { |row, column| 1 << ((row - top) * STRIDE + column - left) }
  end.uniq
end

class Puzzle
  WALLS = (0...LENGTH).sum { |row| 1 << (row * STRIDE + WIDTH) } | (((1 << 5 * STRIDE) - 1) << LENGTH * STRIDE)

  def initialize(pieces)
    @unused = pieces.map { true }
    @placements = Array.new(LENGTH * STRIDE) do |cell|
      pieces.map { |masks| masks.map { |mask| mask << cell }.select { |mask| mask & WALLS == 0 } }
    end
  end

  def count_solutions(board = WALLS, cell = 0, left = @unused.size)
    return 1 if left == 0

    cell += 1 while board[cell] == 1
    count = 0
    @placements[cell].each_with_index do |masks, piece|
      next unless @unused[piece]

      @unused[piece] = false
      masks.each { |mask| count += count_solutions(board | mask, cell + 1, left - 1) if board & mask == 0 }
      @unused[piece] = true
    end
    count
  end
end

solutions = Puzzle.new(DRAWINGS.map { |drawing| masks_of(cells_of(drawing)) }).count_solutions

puts solutions
abort "wrong result" unless solutions == 4 * 368
