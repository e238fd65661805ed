# Parses and searches XML with the rexml gem. An argument sets the repetitions.
require "rexml/document"

books = Array.new(40) do |index|
  %(<book id="b#{index}" shelf="#{index % 4}"><title>Salt &amp; stone #{index}</title><pages>#{index * 9}</pages></book>)
end
source = "<catalogue>#{books.join("\n")}</catalogue>"

pages = nil
Integer(ARGV[0] || 1400).times do
  document = REXML::Document.new(source)
  pages = REXML::XPath.match(document, "//book[@shelf='2']/pages").sum { Integer(_1.text) }
end
puts pages
