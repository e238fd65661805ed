# Parses and renders a timetable with Liquid (Debian: ruby-liquid). An argument sets the repetitions.
require "liquid"

TIMETABLE = <<~LIQUID.freeze
  {% capture heading %}{{ harbour | upcase }}: {{ ferries | size }} sailings{% endcapture %}{{ heading }}
  {% for ferry in ferries reversed %}{{ ferry.minutes | divided_by: 60 }}h{{ ferry.minutes | modulo: 60 }}
  {% case ferry.deck %}{% when 0 %}foot{% when 1 %}bicycles{% else %}cars{% endcase %}
  {% unless forloop.last %}{{ ferry.stops | map: "name" | join: ", " | replace: "Isle", "I." }}{% endunless %}
  {% endfor %}
LIQUID

ferries = Array.new(24) do |index|
  { "minutes" => 300 + (index * 35), "deck" => index % 3, "stops" => Array.new(3) { { "name" => "Isle #{_1 + index}" } } }
end

text = nil
Integer(ARGV[0] || 8200).times { text = Liquid::Template.parse(TIMETABLE).render!("harbour" => "Oban", "ferries" => ferries) }
puts text
