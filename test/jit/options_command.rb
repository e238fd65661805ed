# Each of the JIT's options, by its effect.

require_relative "../support/jit"

SQUARES = <<~RUBY.freeze
  def hot(number) = number * number
  p hot(1) + hot(2) + hot(3) + hot(4) + hot(5) + hot(6) + hot(7) + hot(8)
RUBY
CALLER = <<~RUBY.freeze
  def leaf(number) = number * 3 + 1
  Pair = Struct.new(:left, :right)
  def hot(number) = Pair.new(leaf(number), 2).left
  p hot(1) + hot(2) + hot(3) + hot(4) + hot(5) + hot(6) + hot(7) + hot(8)
RUBY
LOOP = "sum = 0\nsum += 1 while sum < 500\np sum".freeze

def squares(*options) = assert_compiled_run("204", SQUARES, options: [*EAGER, *options])

def decisions(*options) = assert_compiled_run("116", CALLER, options: [*EAGER, "-j:v=2", *options]).stderr

# A compiler that notes its arguments in the file `runs`.
def noting_compiler(path, real = "cc")
  File.expand_path(write_file(path, %(#!/bin/sh\necho "$*" >>#{Dir.pwd}/runs\nexec #{real} "$@"\n), mode: 0o755))
end

def enabled?(*options, **env)
  succeeding(*options, "-e", "p RVM::JIT.enabled?", env: env.transform_keys(&:to_s)).stdout
end

test "-j compiles hot code and prints nothing of its own" do
  script = "def hot(n) = n + 1\n400_000.times { hot(_1) }\nRVM::JIT.wait\np RVM::JIT.stats[:compiled] > 0"
  assert_equal ["true\n", ""], succeeding("-j", script: script).to_ary.first(2)
  assert_equal "false\n", succeeding(script: script).stdout
end

test "a short script compiles nothing" do
  succeeding("-j:cc=#{noting_compiler("cc")}", script: SQUARES)
  refute File.exist?("runs")
end

test "the command line wins over RVMOPT, and that over RUBYOPT" do
  %w[-j --jit --jit:wait -j:t=2 --yjit --zjit --enable=jit --dump=c].each { assert_equal "true\n", enabled?(_1) }
  assert_equal "true\n", enabled?(RUBYOPT: "-j")
  assert_equal "true\n", enabled?("-j", RVMOPT: "-j:0")
  assert_equal "false\n", enabled?("-j:v", "-j:0")
  assert_equal "false\n", enabled?("-j:0", RVMOPT: "-j")
  assert_equal "false\n", enabled?(RUBYOPT: "-j", RVMOPT: "-j:0")
end

test "options take effect from RUBYOPT and RVMOPT" do
  %w[RUBYOPT RVMOPT].each do |variable|
    result = succeeding(script: SQUARES, env: { variable => "-j:wait --jit:threshold=5 -j:p" })
    assert_equal 4, row_of(result, "Object#hot").compiled
  end
end

test "a bad option is named" do
  %w[-j:nonsense -j:t=0 -j:tier=3 -j:threshold=soon].each do |option|
    _, stderr, status = rvm(option, "-e", "1")
    assert_equal [1, 1], [status.exitstatus, stderr.lines.size]
    assert stderr.include?(option[/\A[^=]+/]), stderr
  end
end

test "-j:v says what was queued and compiled" do
  log = squares("-j:v").stderr
  assert_match(/s: queued Object#hot \(script.rb:1\) after 5 calls.*\n.*s: compiled Object#hot/, log)
  refute log.include?("building")
end

test "-j:threshold and -j:p count calls" do
  assert_equal [5, 4, 1, 0], row_of(squares, "Object#hot").to_a.first(4)
  assert_equal [7, 2, 1, 0], row_of(squares("-j:threshold=7"), "Object#hot").to_a.first(4)
end

test "-j:p names the line and the reason of an exit" do
  result = assert_compiled_run("204\n#{2**80}", "#{SQUARES}p hot(2**40)")
  assert_match(/^ +1  script.rb:1: integer overflow$/, result.stderr)
end

test "-j:a has code ready for a method that is far from hot" do
  assert row_of(assert_compiled_run("204", SQUARES, options: ["-j:a"]), "Object#hot").compiled >= 7
end

test "-j:s keeps the header and readable C" do
  folder = squares("-j:s").stderr[/files are kept in (.*)/, 1]
  assert_equal [], %w[.c .gch .so] - Dir["#{folder}/**/*"].map { File.extname(_1) }
  sources = Dir["#{folder}/*.c"].map { File.read(_1) }
  assert sources.join.include?("script.rb:1: def hot(number) = number * number")
end

test "-j:cc, -j:tier, -j:w and -j:d reach the compiler" do
  compiler = noting_compiler("cc")
  { "-j:tier=1" => /-O1 -w/, "-j:tier=2" => /-O2 -w/, "-j:w" => /-Wall/, "-j:d" => /-O0 -g/ }.each do |option, flags|
    refute squares("-j:cc=#{compiler}", option).stderr.include?("warning")
    assert_match flags, File.readlines("runs").last
  end
end

test "-j:l uses the Clang on PATH" do
  noting_compiler("bin/clang", "/usr/bin/clang")
  ENV["PATH"] = "#{Dir.pwd}/bin:#{ENV.fetch("PATH")}"
  squares("-j:l")
  assert_match(/-shared/, File.read("runs"))
end

test "-j:t runs compilers side by side" do
  # Each compilation of a unit goes on only once two have begun.
  compiler = write_file("cc", <<~SH, mode: 0o755)
    #!/bin/sh
    case "$*" in *-shared*)
      echo >>#{Dir.pwd}/begun
      while [ "$(wc -l <#{Dir.pwd}/begun)" -lt 2 ]; do sleep 0.05; done
    esac
    exec cc "$@"
  SH
  script = "def a = 1\ndef b = 2\n#{"a\n" * 5}#{"b\n" * 5}RVM::JIT.wait\np a + b"
  assert_compiled_run "3", script, options: %W[-j:threshold=5 -j:t=2 -j:cc=./#{compiler}], names: %w[Object#a Object#b]
end

test "-j:m limits new versions" do
  calls = ["1", "1.5", "2**70", "2r"].map { |value| "hot(#{value})\n" * 40 }.join
  versions = %w[-j:m=0 -j:m=8].map do |option|
    result = assert_compiled_run("9", "def hot(n) = n * n\n#{calls}p hot(3)", options: [*EAGER, option])
    row_of(result, "Object#hot").versions
  end
  assert versions.first <= 2 && versions.first < versions.last, versions.inspect
end

test "-j:c unloads the coldest unit" do
  script = "def a = 1\ndef b = 2\ndef c = 3\n#{"a\n" * 20}#{"b\n" * 6}#{"c\n" * 6}p a + b + c"
  log = assert_compiled_run("6", script, options: [*EAGER, "-j:c=2", "-j:v"], names: ["Object#a"]).stderr
  assert_equal ["Object#b"], log.scan(/unloaded (\S+)/).flatten
end

test "-j:v=2 explains inlining, and three options limit it" do
  assert_match(/inlined Object#leaf at script.rb:3/, decisions)
  refute decisions("-j:no-inline").match?(/: +inlined Object#leaf/)
  assert_match(/Object#leaf.*large/, decisions("-j:inline-size=0", "-j:hot-inline-size=0"))
  assert_match(/: +inlined Object#leaf/, decisions("-j:inline-size=0", "-j:hot-inline-size=100"))
end

test "-j:no-escape keeps a short-lived object" do
  allocates = [[], ["-j:no-escape"]].map do |options|
    succeeding(*EAGER, "--dump=ir", *options, script: CALLER).stdout.include?("new_object")
  end
  assert_equal [false, true], allocates
end

test "-j:osr-threshold and -j:no-osr govern a running loop" do
  options = [*EAGER, "-j:osr-threshold=100", "-j:v"]
  result = assert_compiled_run("500", LOOP, options: options, names: ["loop in <main>"])
  assert_match(/queued loop in <main> .* after 100 calls/, result.stderr)
  assert_equal 0, row_of(succeeding(*EAGER, "-j:no-osr", "-j:p", script: LOOP), "loop in <main>").compiled
end

test "-j:force-exit leaves compiled code without changing the result" do
  assert_match(/^ +4  script.rb:1: /, squares("-j:force-exit=1").stderr)
end

test "a second run loads its code from the store" do
  assert_match(/by the compiler/, squares("-j:v").stderr)
  assert_match(/from the store/, squares("-j:v").stderr)
  assert_match(/by the compiler/, squares("-j:v", "-j:no-store").stderr)
  assert_match(/by the compiler/, squares("-j:v", "-j:store=elsewhere").stderr)
  refute Dir.empty?("elsewhere")
end

test "-j:perf-map names the memory that holds a method's code" do
  result = succeeding(*EAGER, "-j:perf-map", script: SQUARES + <<~'RUBY')
    path = "/tmp/perf-#{$$}.map"
    start, _size, name = File.read(path).split(" ", 3)
    File.delete(path)
    puts name, File.foreach("/proc/self/maps").find { _1.start_with?(start) }.split.values_at(1, 4).join(" ")
  RUBY
  assert_equal "204\nObject#hot (script.rb:1)\nr-xp 0\n", result.stdout
end

test "--gc-log reports each collection" do
  result = succeeding("--gc-log", script: "300_000.times { [_1].to_s }\nGC.start\np GC.count")
  lines = result.stderr.lines
  assert_equal lines.size, Integer(result.stdout)
  assert_match(/\Arvm gc +[\d.]+s: minor in [\d.]+ ms, young 2\.\d MB, old 0.0 -> /, lines.first)
  assert_match(/: major in /, lines.last)
end

test "--dump prints each unit's IR and C as the program runs" do
  ir, c = %w[ir c].map { succeeding("--dump=#{_1}", *EAGER, script: SQUARES).stdout }
  assert_match(/\AObject#hot \(script.rb:1\)\n.*multiply_checked.*^204\n\z/m, ir)
  assert_match(/static RvmValue UNIT\(.*mul.*^204\n\z/m, c)
end

test "RVM::JIT pauses, resumes, waits and counts" do
  assert_compiled_run "[0, 1]\n[1, 0]\n[1, 1]", <<~RUBY, options: %w[-j:threshold=5]
    def hot(number) = number + 1
    RVM::JIT.pause
    #{"hot(1)\n" * 6}
    RVM::JIT.wait
    p RVM::JIT.stats.values_at(:compiled, :queued)
    RVM::JIT.resume
    RVM::JIT.wait
    p RVM::JIT.stats.values_at(:compiled, :pending)
    hot(1.5)
    Object.remove_method(:hot)
    class Integer; def +(other) = 0; end
    p RVM::JIT.stats.values_at(:exits, :invalidated)
  RUBY
end

test "RVM::JIT does nothing without the JIT" do
  script = "RVM::JIT.pause\nRVM::JIT.resume\nRVM::JIT.wait\np RVM::JIT.stats.values.uniq"
  assert_equal "[0]\n", succeeding(script: script).stdout
end
