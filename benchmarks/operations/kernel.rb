# Calls, objects and exceptions.

operation "Class#new" do |size|
  box = Class.new { def initialize(content) = @content = content }
  -> { Array.new(size) { |number| box.new(number) }.size }
end

operation "Proc#call" do |size|
  double = ->(number) { number * 2 }
  -> { Array.new(size) { |number| double.call(number) } }
end

operation "Kernel#send" do |size|
  list = numbers(size)
  -> { list.map { |number| number.send(:abs) } }
end

operation "Kernel#dup" do |size|
  list = words(size)
  -> { list.map(&:dup) }
end

operation "Kernel#raise" do |size|
  lambda do
    Array.new(size) do
      raise ArgumentError, "refused"
    rescue ArgumentError => e
      e.message
    end
  end
end

operation "Kernel#throw" do |size|
  -> { Array.new(size) { |number| catch(:done) { throw :done, number } } }
end

operation "Pattern matching" do |size|
  list = numbers(size).map { |number| { kind: :point, at: [number, 1] } }
  -> { list.count { |shape| shape in { kind: :point, at: [0..1000, Integer] } } }
end
