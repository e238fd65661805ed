# Bit masks in machine words: counts the tilings of a board of hexagons by distinct pieces of four cells.

WIDTH = 7
HEIGHT = 4
NEIGHBOURS = [[0, 1], [1, 0], [1, -1], [0, -1], [-1, 0], [-1, 1]].freeze

# A shape is a list of [row, column] on skewed axes, sorted, with its first cell at the origin.
def normalise(cells)
  top, left = cells.min
  cells.map { |row, column| [row - top, column - left] }.sort
end

def orientations(cells)
  turns = Array.new(6) { cells = cells.map { |row, column| [row + column, -row] } }
  (turns + turns.map { |turn| turn.map(&:reverse) }).map { |shape| normalise(shape) }.uniq.sort
end

def grow(shapes)
  shapes.flat_map do |cells|
    border = cells.product(NEIGHBOURS).map { |(row, column), (down, right)| [row + down, column + right] }
    (border - cells).map { |cell| normalise(cells + [cell]) }
  end.uniq
end

def mask_of(shape, cell)
  shape.sum do |down, right|
    row = cell / WIDTH + down
    column = cell % WIDTH + right
    return nil unless row < HEIGHT && column.between?(0, WIDTH - 1)

    1 << (row * WIDTH + column)
  end
end

class Board
  FULL = (1 << WIDTH * HEIGHT) - 1

  def initialize(pieces)
    @placements = Array.new(WIDTH * HEIGHT) do |cell|
      pieces.map { |shapes| shapes.filter_map { |shape| mask_of(shape, cell) } }
    end
  end

  def count_tilings(filled = 0, used = 0, cell = 0)
    return 1 if filled == FULL

    cell += 1 while filled[cell] == 1
    count = 0
    @placements[cell].each_with_index do |masks, piece|
      next if used[piece] == 1

      masks.each do |mask|
        count += count_tilings(filled | mask, used | 1 << piece, cell + 1) if filled & mask == 0
      end
    end
    count
  end
end

pieces = grow(grow(grow([[[0, 0]]]))).map { |cells| orientations(cells) }.uniq
tilings = Array.new(50) { Board.new(pieces).count_tilings }.sum

puts tilings
abort "wrong result" unless tilings == 50 * 18
