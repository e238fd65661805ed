# What every object can do.

class Item
  include Comparable
  attr_accessor :name, :price

  def initialize(name, price)
    @name = name
    @price = price
  end

  def <=>(other) = price <=> other.price
  def taxed(rate: 2) = price * rate
  def respond_to_missing?(name, include_private = false) = name == :ghost || super
  def method_missing(name, *) = name == :ghost ? price : super
end

items = ->(count) { numbers(count).map { |number| Item.new(number.to_s, number) } }

{
  "class" => ->(item) { item.class == Item },
  "clone" => ->(item) { item.clone.price },
  "freeze" => ->(item) { item.dup.freeze.frozen? },
  "hash" => ->(item) { item.hash == item.itself.hash },
  "inspect" => ->(item) { item.inspect.count("@") },
  "to_s" => ->(item) { item.to_s.size },
  "instance_variable_get" => ->(item) { item.instance_variable_get(:@price) },
  "instance_variable_set" => ->(item) { item.instance_variable_set(:@price, 1) },
  "instance_variable_defined?" => ->(item) { item.instance_variable_defined?(:@name) },
  "instance_variables" => ->(item) { item.instance_variables },
  "instance_eval" => ->(item) { item.instance_eval { @price } },
  "instance_exec" => ->(item) { item.instance_exec(2) { |rate| @price * rate } },
  "is_a?" => ->(item) { item.is_a?(Enumerable) },
  "method" => ->(item) { item.method(:taxed).call },
  "method_missing" => ->(item) { item.ghost },
  "object_id" => ->(item) { item.object_id > 0 },
  "public_send" => ->(item) { item.public_send(:taxed, rate: 3) },
  "respond_to?" => ->(item) { item.respond_to?(:taxed) && item.respond_to?(:ghost) },
  "tap" => ->(item) { item.tap(&:price).then(&:name) },
  "extend" => ->(item) { item.dup.extend(Enumerable).price },
  "define_singleton_method" => ->(item) { item.dup.define_singleton_method(:free) { 0 } }
}.each { |name, work| operations("Object#", items, { name => ->(list) { list.map(&work) } }) }
