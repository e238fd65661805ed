# Expands and normalises links with Addressable (Debian: ruby-addressable). An argument sets the repetitions.
require "addressable/template"
require "digest"

template = Addressable::Template.new("https://Example.org/{section}/../files{/name}{?page,sort}")

links = nil
Integer(ARGV[0] || 2100).times do
  links = Array.new(20) do |index|
    template.expand(section: "maps", name: "sheet #{index}", page: index, sort: "a&z").normalize.to_s
  end
end
puts Digest::MD5.hexdigest(links.join)
