# Renders a menu from a view class with Mustache (Debian: ruby-mustache). An argument sets the repetitions.
require "mustache"

class Menu < Mustache
  Dish = Struct.new(:title, :price, :spicy)

  self.template = <<~MUSTACHE
    {{#courses}}
    <h2>{{heading}}</h2>
    {{#dishes}}<p>{{title}}, {{price}}{{#spicy}} (hot){{/spicy}}{{^spicy}} (mild){{/spicy}}</p>{{/dishes}}
    {{/courses}}
  MUSTACHE

  def courses
    Array.new(6) do |course|
      { heading: "Course #{course}", dishes: Array.new(8) { Dish.new("Fish & rice #{_1}", course + _1, _1.odd?) } }
    end
  end
end

text = nil
Integer(ARGV[0] || 32_000).times { text = Menu.render }
puts text
