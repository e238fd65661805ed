# Fibers, threads and what they wait on.

operation "Fiber#resume" do |size|
  lambda do
    fiber = Fiber.new { size.times { |number| Fiber.yield(number) } }
    Array.new(size + 1) { fiber.resume }
  end
end

operation "Mutex#synchronize" do |size|
  lock = Mutex.new
  -> { Array.new(size) { |number| lock.synchronize { number } } }
end
