# Paints, composes and encodes tiles with ChunkyPNG (Debian: ruby-chunky-png). An argument sets the repetitions.
require "chunky_png"

def mosaic
  floor = ChunkyPNG::Image.new(80, 80, ChunkyPNG::Color.grayscale(230))
  16.times do |index|
    tile = ChunkyPNG::Image.new(24, 24)
    tile.polygon([0, 12, 12, 0, 23, 12, 12, 23], :navy, ChunkyPNG::Color.rgba(index * 15, 160, 40, 200))
    floor.compose!(tile, index % 4 * 18, index / 4 * 18)
  end
  ChunkyPNG::Image.from_blob(floor.rotate_left.to_blob(:best_compression))
end

image = nil
Integer(ARGV[0] || 590).times { image = mosaic }
puts image.pixels.sum
