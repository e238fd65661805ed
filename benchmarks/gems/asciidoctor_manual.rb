# Converts a manual to HTML with Asciidoctor (Debian: ruby-asciidoctor). An argument sets the repetitions.
require "asciidoctor"
require "digest"

chapters = Array.new(8) do |index|
  <<~TEXT
    == Chapter #{index}

    The *pump* of _station #{index}_ runs at `#{index * 50} rpm`, as https://example.org/pumps[the maker] advises.

    . Close the inlet
    . Drain the housing
    ** Keep the seal

    NOTE: Wait #{index + 2} minutes.

    |===
    |Part |Count

    |Bolt |#{index * 4}
    |===
  TEXT
end
source = "= Maintenance\n:toc:\n\n#{chapters.join("\n")}"

page = nil
Integer(ARGV[0] || 3400).times { page = Asciidoctor.convert(source) }
puts Digest::MD5.hexdigest(page)
