# Older versions of Minitest look in backtraces for `assert`, which is now `Minitest::Assertions#assert`, and so would
# report every failure at a line of their own.

if defined?(Minitest::VERSION) && (Minitest::VERSION.split(".").map(&:to_i) <=> [5, 23]).negative?
  Minitest::Assertion.prepend(Module.new do
    def location
      outside = backtrace.reverse.take_while { |entry| !entry.match?(/['#.](?:assert|refute|flunk|must|wont)[^'#.]*'\z/) }
      outside.last.to_s[/\A.*?:\d+/]
    end
  end)
end
