# Calls, exceptions and fibers.

operation "Class#new", 50 do |size|
  box = Class.new { def initialize(content) = @content = content }
  -> { Array.new(size) { |number| box.new(number) }.size }
end

operation "Proc#call", 100 do |size|
  double = ->(number) { number * 2 }
  -> { Array.new(size) { |number| double.call(number) } }
end

operation "Kernel#send", 100 do |size|
  list = numbers(size)
  -> { list.map { |number| number.send(:abs) } }
end

operation "Kernel#dup", 50 do |size|
  list = words(size)
  -> { list.map(&:dup) }
end

operation "Kernel#raise", 10 do |size|
  lambda do
    Array.new(size) do
      raise ArgumentError, "refused"
    rescue ArgumentError => e
      e.message
    end
  end
end

operation "Kernel#throw", 30 do |size|
  -> { Array.new(size) { |number| catch(:done) { throw :done, number } } }
end

operation "Pattern matching", 30 do |size|
  list = numbers(size).map { |number| { kind: :point, at: [number, 1] } }
  -> { list.count { |shape| shape in { kind: :point, at: [0..1000, Integer] } } }
end

operation "Fiber#resume", 30 do |size|
  lambda do
    fiber = Fiber.new { size.times { |number| Fiber.yield(number) } }
    Array.new(size + 1) { fiber.resume }
  end
end

operation "Enumerator#next", 20 do |size|
  list = numbers(size)
  -> { list.each.then { |cursor| Array.new(size) { cursor.next } } }
end

operation "Mutex#synchronize", 50 do |size|
  lock = Mutex.new
  -> { Array.new(size) { |number| lock.synchronize { number } } }
end
