# What every generated program starts with.

LIMIT = 10
SCALE = 2.5
NOTING = Hash.new { |_, key| note(key) }.update(nil => 0, 1 => 1, :red => 2)
Pair = Struct.new(:left, :right)

class Point
  attr_accessor :x, :y

  def initialize(x, y)
    @x = x
    @y = y
  end

  def weight = x + 2 * @y
  def moved(distance) = Point.new(@x + distance, @y)
  def inspect = "(#{@x.inspect}, #{@y.inspect})"
  def to_s = inspect
  define_method(:dynamic) { |amount| @x - amount }
end

class Tagged < Point
  def initialize(x, y)
    @tag = 1
    super
  end

  def weight = super + @tag
end

module Heavier
  def weight = super + 100
end

def add(left, right = 1) = left + right
def scaled(number, by: 3) = number * by
def total(first, *rest) = first + rest.size
def pass(value) = yield(value)
def keep(&block) = $kept = block
def poke(&block) = block.binding.local_variable_set(:j, 42)
def note(value) = $notes << value

def twice
  yield 0
  yield 1
end

def guarded
  yield
ensure
  $total += 1
end

# It is never inlined, so its block becomes a unit of its own.
def apart = $! ? nil : yield

def forwarded(...) = add(...)
def with_options(value, **options) = (options[:seen] = 1 if value == 3; count_options(value, **options))
def count_options(value, **options) = value + options.size

def once(&block)
  yield unless ($done ||= {})[block.source_location]
  $done[block.source_location] = true
end

def rebind(name, value)
  Object.send(:remove_const, name)
  Object.const_set(name, value)
end

def in_fiber(&block)
  $in_fiber = true
  fiber = Fiber.new(&block)
  note(fiber.resume) while fiber.alive?
ensure
  $in_fiber = false
end

def observe(label)
  $notes = []
  $kept = nil
  $total = @count = 0
  begin
    note(yield)
  rescue StandardError => e
    note([e.class, e.message.gsub(/0x\h+/, ""), e.backtrace_locations.map(&:lineno).uniq])
  end
  puts "#{label} #{$notes.inspect} #{$total} #{@count}"
end
