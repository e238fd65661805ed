# Work that must stay linear, and nesting that must end in an error. Quadratic work here would take many minutes.

def assert_prints(expected, script)
  result = rvm(script: script, timeout: 60)
  assert_equal [expected, ""], [result.stdout.chomp, result.stderr]
end

test "keys with a common pattern do not collide" do
  assert_prints "[300000]", <<~RUBY
    makers = [->(n) { n << 32 }, ->(n) { n << 64 }, ->(n) { n * 2.0**32 }, ->(n) { [n, -n] }, ->(n) { [n, n] }]
    p makers.map { |maker| Array.new(300_000, &maker).to_set.size }.uniq
  RUBY
end

test "a hash and an array serve as queues" do
  assert_prints "[100000, 100000]", <<~RUBY
    table = (1..100_000).to_h { |key| [key, key] }
    list = table.keys
    1_000_000.times do |step|
      table[-step] = table.shift.last
      list.unshift(list.pop).push(list.shift)
    end
    p [table.size, list.size]
  RUBY
end

test "sorting is quick on ordered, reversed and repeated keys" do
  assert_prints "[true]", <<~RUBY
    rising = (1..300_000).to_a
    lists = [rising, rising.reverse, rising.map { _1 % 2 }, rising + rising.reverse]
    p lists.map { |list| list.sort_by(&:itself) == list.sort }.uniq
  RUBY
end

test "very deep values are refused, not a crash" do
  assert_prints "[SystemStackError]", <<~RUBY
    require "json"
    deep, twin = Array.new(2) { (1..1_000_000).inject([]) { |inner, _| [inner] } }
    attempts = [-> { deep.inspect }, -> { deep.hash }, -> { deep == twin }, -> { deep.join }, -> { Marshal.dump(deep) },
                -> { JSON.dump(deep) }, -> { JSON.parse!("[" * 1_000_000) },
                -> { Marshal.load("\\x04\\b" + "[\\x06" * 1_000_000) }]
    p(attempts.map do |attempt|
      attempt.call
    rescue SystemStackError => e
      e.class
    end.uniq)
  RUBY
end

test "YAML nesting is limited" do
  assert_prints "exceeded maximum nesting depth", <<~RUBY
    require "yaml"
    begin
      YAML.parse("- " * 100_000)
    rescue Psych::SyntaxError => e
      puts e.problem
    end
  RUBY
end

test "a hash that once was large is quick to go through" do
  assert_prints "[2000000, 2000000]", <<~RUBY
    tables = Array.new(2) { (0..500_000).to_h { |key| [key, key] } }
    1.upto(499_999) { |key| tables[0].delete(key) }
    tables[1].each_key { |key| tables[1].delete(key) if key % 500_000 != 0 }
    p(tables.map { |table| 1_000_000.times.sum { table.count { true } } })
  RUBY
end

test "the first of many permutations, and a long sum of fractions, come quickly" do
  assert_prints "[1000000, 43226]", <<~RUBY
    p [Array.new(1_000_000).permutation.first.size, (1..30_000).sum { Rational(1, _1) }.denominator.bit_length]
  RUBY
end
