# Converts Markdown to HTML with kramdown (Debian: ruby-kramdown). An argument sets the repetitions.
require "digest"
require "kramdown"

source = Array.new(10) do |index|
  <<~TEXT
    ## Day #{index}

    We walked *#{index + 8} miles* to the **old ferry**, past [the mill](https://example.org/mill "Mill").

    - bread and `cheese`
    - "cold" tea

    > The tide turns at #{index + 1} o'clock.

    | Leg | Miles |
    |-----|------:|
    | out | #{index + 4} |
  TEXT
end.join("\n")

page = nil
Integer(ARGV[0] || 910).times { page = Kramdown::Document.new(source).to_html }
puts Digest::MD5.hexdigest(page)
