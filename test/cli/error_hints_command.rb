# The carets under an uncaught error, and the hint about a missing `end`.

def report_of(script, *options)
  rvm(*options, script: script, env: { "RVM_RUBY_HOME" => RbConfig::CONFIG["prefix"] }).stderr
end

def marked_in(line, *options)
  source, carets = report_of("list = [[nil]]; text = 'a'\n#{line}\n", *options).match(/^(.*)\n( *\^+)$/)&.captures
  source && source[carets.index("^")...carets.size]
end

test "carets mark the call, constant or arguments at fault" do
  {
    "list[0][0][1][2]" => "[1]", "text.upcase.nope.upcase" => ".nope", "list[0][0] + 1" => "+",
    "String::Nope::X" => "::Nope", "text.nope = 1" => ".nope =", "list[1] += 1" => "+", "1 + text" => "text",
    "raise TypeError, 'no'" => "TypeError, 'no'"
  }.each { |line, marked| assert_equal marked, marked_in(line) }
end

test "carets are the same in compiled code" do
  line = "def f(v) = v.size + v[0].abs; 50.times { f([1]) }; f([nil])"
  assert_equal ".abs", marked_in(line, "-j:wait", "-j:threshold=2")
end

test "a wrong number of arguments shows the caller and the callee" do
  report = report_of("def two(a, b) = a\ntwo(1)\n")
  assert_match(/caller: script.rb:2\n    \| two\(1\)\n {6}\^{3}\n/, report)
  assert_match(/callee: script.rb:1\n    \| def two.*\n {10}\^{3}\n/, report)
end

test "there are no carets when they are off, or the file has changed" do
  assert_nil marked_in("text.nope", "--disable=error_highlight")
  assert_nil marked_in("File.write(__FILE__, 'other.call'); text.nope")
  assert_equal "undefined method 'x' for nil", rvm(script: "begin; nil.x; rescue => e; print e.message; end").stdout
end

test "ErrorHighlight gives the place, and fits a long line to a width" do
  result = rvm(script: <<~RUBY)
    require "error_highlight"
    error = (["#{"a" * 40}", nil].last.nope("#{"b" * 40}") rescue $!)
    puts ErrorHighlight.spot(error).values_at(:first_lineno, :first_column, :last_column).join(" ")
    ErrorHighlight::DefaultFormatter.max_snippet_width = 30
    puts error.detailed_message.lines.last(2)
  RUBY
  assert_equal ["2 63 68", '...", nil].last.nope("bbbbb...', "#{" " * 15}^^^^^"], result.stdout.lines(chomp: true)
end

test "a missing end is placed by the indentation" do
  script = "class Dog\n  def bark\n    [1].each do |n|\n      p n\n  end\n\n  def sit\n  end\nend\n"
  assert_match(/missing `end' \?\n\n  1  class Dog\n[ >] 2    def bark\n> 3      \[1\].each do/, report_of(script))
  assert_match(/^> 2  def b$/, report_of("def a() end\ndef b\n  1\n"))
  ["--disable=syntax_suggest", "-c"].each { |option| refute report_of(script, option).include?("missing") }
end
