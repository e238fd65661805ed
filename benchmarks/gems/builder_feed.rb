# Writes an XML feed with Builder (Debian: ruby-builder). An argument sets the repetitions.
require "builder"
require "digest"

def feed
  xml = Builder::XmlMarkup.new(indent: 2)
  xml.instruct!
  xml.feed(version: 2) do
    40.times do |index|
      xml.entry(id: index, draft: index.odd?) do
        xml.title("Tides & currents, part #{index}")
        xml.summary("High water is <#{index + 3}> feet above the mark")
      end
    end
  end
end

text = nil
Integer(ARGV[0] || 2900).times { text = feed }
puts Digest::MD5.hexdigest(text)
