# Renders a shop page with Liquid (Debian: ruby-liquid). An argument repeats the work.
require "liquid"
SOURCE = <<~LIQUID
  {% assign total = 0 %}{% for item in items %}{% assign total = total | plus: item.cents %}
  {%- cycle "odd", "even" %} {{ forloop.index }}. {{ item.name | capitalize | escape | truncate: 14 }}
  {%- if item.cents > 900 %} dear{% elsif item.tags contains "sale" %} sale{% endif %} {{ item.tags | sort | join: "/" }}
  {% endfor %}{{ total | divided_by: 100 }} on {{ "2031-05-06" | date: "%b %d" }}
LIQUID
items = Array.new(20) { |i| { "name" => "<lamp> no. #{i * 37}", "cents" => i * i * 7, "tags" => %w[sale new eco].rotate(i).first(2) } }
page = nil
Integer(ARGV[0] || 14000).times { page = Liquid::Template.parse(SOURCE).render!("items" => items) }
puts page
