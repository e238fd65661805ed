# Draws, scales, encodes and decodes an image with ChunkyPNG (Debian: ruby-chunky-png). An argument repeats the work.
require "chunky_png"
copy = nil
Integer(ARGV[0] || 750).times do
  image = ChunkyPNG::Image.new(96, 96, :white)
  8.times { |i| image.circle(12 * i, 48, 5 + 2 * i, :black, ChunkyPNG::Color.rgba(30 * i, 90, 200, 128)) }
  image.line(0, 0, 95, 70, :red)
  copy = ChunkyPNG::Image.from_blob(image.resample_bilinear(64, 64).to_blob(filtering: ChunkyPNG::FILTER_PAETH))
end
copy.pixels.each_slice(256) { |row| puts row.sum.to_s(16) }
