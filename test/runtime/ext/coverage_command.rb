# Coverage of lines, branches and methods, in the interpreter and in compiled code.

def measured(source, mode, *options, after: "", shown: "result")
  write_file("lib.rb", source)
  result = rvm(*options, script: <<~RUBY)
    require "coverage"
    Coverage.start(#{mode})
    load path = File.expand_path("lib.rb")
    #{after}
    result = Coverage.result[path]
    puts((#{shown}).inspect)
  RUBY
  assert result.success?, result.stderr
  result.stdout.chomp
end

HOT = <<~RUBY.freeze
  def sign(n)
    return 0 if n == 0
    n&.odd? ? 1 : -1
  end
  Object.define_method(:twice) { |n| n * 2 }
RUBY

test "a line counts each time that a statement starts on it" do
  assert_equal "[1, 3, nil, 1, nil, 1, nil, 1, nil, nil, 1]", measured(<<~RUBY, "")
    3.times do |n|
      n.abs; n.abs
    end
    def one = 1
    list = [
      one
    ]
    NAMES = %i[
      a]
    list.clear if
      one > 1
  RUBY
end

test "an empty else, and a statement without effect or use, are not lines" do
  assert_equal "[1, nil, 1, 0, nil, nil, 1, nil, nil, nil, nil, 1]", measured(<<~RUBY, "")
    n = 1
    n = n
    case n
    when 0 then n.abs
    else
    end
    if n > 0
      n
    else
      nil
    end
    n.abs
  RUBY
end

test "a loop's condition in parentheses counts on each test" do
  assert_equal "[1, 4, 2, nil]", measured("n = 0\nwhile (n < 2)\n  n += 1\nend\n", "")
end

test "each copy of an ensure clause counts" do
  source = "def run\n  yield\nensure\n  $done = true\nend\nrun {}\nrun { raise } rescue nil\n"
  assert_equal "[1, 2, nil, 2, nil, 1, 2]", measured(source, "")
end

test "branches have their kinds, places and counts" do
  source = "x = 1\nx += 1 while x < 3\ncase x\nwhen 3 then x\nend\nx = 0 unless x\n"
  assert_equal "{[:while, 0, 2, 0, 2, 18] => {[:body, 1, 2, 0, 2, 6] => 2}, " \
               "[:case, 2, 3, 0, 5, 3] => {[:when, 3, 4, 12, 4, 13] => 1, [:else, 4, 3, 0, 5, 3] => 0}, " \
               "[:unless, 5, 6, 0, 6, 14] => {[:else, 6, 6, 0, 6, 14] => 1, [:then, 7, 6, 0, 6, 5] => 0}}",
               measured(source, "branches: true", shown: "result[:branches]")
end

test "compiled code counts exactly" do
  shown = "[result[:lines], result[:branches].values.flat_map(&:values), result[:methods].to_h { [_1[1], _2] }.sort]"
  [[], %w[-j:wait -j:threshold=2], %w[-j:wait -j:threshold=2 -j:force-exit=3]].each do |options|
    assert_equal "[[1, 5000, 4999, nil, 5001], [1, 4999, 4999, 0, 2500, 2499], [[:sign, 5000], [:twice, 5000]]]",
                 measured(HOT, ":all", *options, after: "5000.times { |n| twice(sign(n)) }", shown: shown)
  end
end

test "a one-shot line is reported once" do
  after = "sign(0); Coverage.result(stop: false, clear: true); sign(0); sign(1)"
  assert_equal "{oneshot_lines: [3]}", measured(HOT, "oneshot_lines: true", after: after)
end

test "nothing counts while it is suspended, and evals only if asked" do
  after = "Coverage.suspend; sign(0); Coverage.resume; eval('1', nil, path, 4)"
  assert_equal "{lines: [1, 0, 0, nil, 1]}", measured(HOT, "lines: true", after: after)
  assert_equal "{lines: [1, 0, 0, 1, 1]}", measured(HOT, "lines: true, eval: true", after: after)
  assert_equal "[0, 0, 0, nil, 0]", measured(HOT, "", shown: "Coverage.line_stub(path)")
end

test "code that is loaded without coverage has no counters" do
  refute rvm("-rcoverage", "--dump=stack", script: HOT).stdout.include?("count_")
end
