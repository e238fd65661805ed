# Printing figures in columns.

module Bench
  class Error < StandardError; end

  def self.geometric_mean(numbers) = Math.exp(numbers.sum { Math.log(_1) } / numbers.size)

  # The first column is aligned to the left, and the others to the right.
  def self.print_table(rows)
    widths = rows.transpose.map { |column| column.map(&:size).max }
    rows.each do |label, *cells|
      figures = cells.zip(widths.drop(1)).map { |cell, width| cell.rjust(width) }
      puts [label.ljust(widths[0]), *figures].join("  ").rstrip
    end
    puts
  end
end
