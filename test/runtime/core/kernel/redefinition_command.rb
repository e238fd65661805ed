# The core library is partly written in Ruby, but a program's definitions must not show through it.

test "top-level methods named after Kernel's functions change nothing in the core library" do
  assert_equal "#<Method: Object#twice(a) script.rb:4>\nqueue empty\n", rvm(script: <<~RUBY).stdout
    def format(*) = "mine"
    def raise(*) = nil
    def proc = nil
    def twice(a) = a * 2
    p method(:twice)
    begin
      Queue.new.pop(true)
    rescue ThreadError => e
      puts e.message
    end
  RUBY
end

test "replacing methods of Array, Hash and String changes nothing in the core library" do
  assert_equal "#<struct Point x=1>\n:mine\n1\n", rvm(script: <<~RUBY).stdout
    class Array; def map = :mine; def join(*) = :mine; def compact = :mine; end
    class Hash; def to_a = :mine; def fetch(*) = :mine; end
    class String; def start_with?(*) = :mine; end
    class NilClass; def nil? = false; end
    Point = Struct.new(:x)
    p Point.new(1), [1].map, Thread.new { 1 }.value
  RUBY
end
