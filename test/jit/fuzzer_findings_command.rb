# Programs that the differential fuzzer found, shrunk.

require_relative "../support/jit"

test "a product that has lost its overflow check is still zero if a factor is" do
  assert_compiled_run "0", "def hot(n) = (n % 5 + 1) * 0\n#{"hot(1)\n" * 7}p hot(3)"
end

# Each is an expression of `n`, an argument to warm up with, one that has an effect, and the effect.
[
  ["n.round", "1.5", "Float::INFINITY", "FloatDomainError"],
  ["n.floor", "1.5", "Float::NAN", "FloatDomainError"],
  ["Array.new(n)", "1", "-1", "ArgumentError"],
  ["(2**70) / n", "1", "0", "ZeroDivisionError"],
  ["(2**70) % n", "1", "0", "ZeroDivisionError"],
  ["1 << n", "1", "2**61", "RangeError"],
  ["n << 2305843009213693952", "0", "1", "RangeError"],
  ["TABLE[n]", "1", "2", "IndexError"],
  ["TABLE.key?(n)", "1", "ODD", "KeyError"],
  ["TEXT == n", "+'a'", "ODD", "IOError"]
].each do |expression, usual, unusual, error|
  test "#{expression} has its effect although its result is unused" do
    assert_compiled_run error, <<~RUBY
      TABLE = Hash.new { raise IndexError }.update([1, *10..30].to_h { [_1, 1] })
      TEXT = +"a"
      ODD = Object.new
      def ODD.hash = raise(KeyError)
      def ODD.to_str = "a"
      def ODD.==(_) = raise(IOError)
      def hot(n) = (#{expression}; 0)
      #{"hot(#{usual})\n" * 7}
      p((hot(#{unusual}) rescue $!.class))
    RUBY
  end
end

test "a block finds self after its method, whose variables were captured, has left compiled code" do
  assert_compiled_run "[1.0, main]", <<~RUBY
    def hot(n, seen = nil)
      $kept = proc { seen }
      sum = n + 1
      50.times { seen = self }
      [sum, seen]
    end
    #{"hot(0)\n" * 7}
    p hot(0.0)
  RUBY
end
