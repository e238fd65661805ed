# What one run leaves in the store, and what later runs make of it.

require "pty"
require_relative "../support/jit"

STEADY = <<~RUBY.freeze
  Point = Struct.new(:x, :y)
  def distance(from, to) = (from.x - to.x).abs + (from.y - to.y).abs
  def label(number) = number % 1000 == 999 ? "far" : number.to_s
  def collatz(number) = number == 1 ? 0 : 1 + collatz(number.even? ? number / 2 : 3 * number + 1)
  points = Array.new(300) { Point.new(_1, _1 * 7 % 31) }
  3.times do
    p points.sum { |from| points.sum { |to| distance(from, to) } }
    p (1..200_000).sum { label(_1).size }, (1..3000).map { collatz(_1) }.max
    RVM::JIT.wait
  end
RUBY
# Warm, but never hot.
WARM = "def warm(number) = number * 3 + 1\np Array.new(500, &method(:warm)).sum\n".freeze
NO_COMPILER = { "PATH" => "/absent" }.freeze

def sources_in(result) = result.stderr.scan(/compiled Object#(\w+) .* the (compiler|store) in/).to_h

def entries_of(folder) = Dir["#{folder}/*"].to_h { [_1, File.binread(_1)] }

test "a steady program settles by its third run, which writes nothing" do
  first, second = Array.new(2) { succeeding("-j:v", "-j:store=store", script: STEADY) }
  before = entries_of("store")
  third = succeeding("-j:v", "-j:store=store", script: STEADY)
  assert_equal [first.stdout] * 2, [second.stdout, third.stdout]
  assert_match(/from the store/, third.stderr)
  assert_equal [], third.stderr.lines.grep(/queued|by the compiler/)
  assert before == entries_of("store"), "the store changed"
end

test "stored code runs from a method's first calls, with no compiler and no warning" do
  assert_match(/\Arvm: trained .*: [1-9]\d* units compiled, 0 reused/, succeeding("-j:train", "-j:p", script: WARM).stderr)
  result = succeeding("-j:p", script: WARM, env: NO_COMPILER)
  assert_equal "374750\n", result.stdout
  assert row_of(result, "Object#warm").compiled >= 480, result.stderr
  assert_match(/^records: (\d+) of \1 units, with 100% /, result.stderr)
  assert_equal "", succeeding("-j", script: "#{WARM}300_000.times { _1 + 1 }\nRVM::JIT.wait", env: NO_COMPILER).stderr
end

test "a break ends a call that only stored code has made" do
  script = <<~RUBY
    def leave(list, early) = early ? list.send(:each_entry) { break _1 } : 0
    Integer(ARGV[0]).times { leave([1], false) }
    p Array.new(300) { send(:leave, [7, 8], true) }.sum
  RUBY
  succeeding("-j:train", "-j:no-inline", script: script, args: %w[0])
  result = succeeding("-j:v", "-j:no-inline", script: script, args: %w[50], env: NO_COMPILER)
  assert_equal ["2100\n", "store"], [result.stdout, sources_in(result)["leave"]]
end

test "the next run carries on with what the last left unfinished" do
  slow = write_file("slow", "#!/bin/sh\nsleep 60\n", mode: 0o755)
  script = "def hot(n) = n * 2\nInteger(ARGV[0]).times { send(:hot, _1) }\nRVM::JIT.wait if ARGV[1]"
  assert_equal({}, sources_in(succeeding("-j:v", "-j:cc=./#{slow}", script: script, args: %w[400000])))
  assert_match(/^Unfinished +[1-9]/, succeeding("--store").stdout)
  assert_equal({ "hot" => "compiler" }, sources_in(succeeding("-j:v", script: script, args: %w[50 wait])))
end

test "a stored profile spares a new version the exits that earlier runs took" do
  script = "def hot(n) = n ? n + 1 : 0.5\nARGV.each { |word| [eval(word)].cycle(150, &method(:hot)) }"
  [%w[1], %w[nil]].each { succeeding("-j:train", "-j:p", script: script, args: _1) }
  row = row_of(succeeding("-j:p", script: script, args: %w[1 nil], env: NO_COMPILER), "Object#hot")
  assert_equal [1, 0], [row.versions, row.exits]
end

test "editing a file loses only what depends on it, and -j:p says why" do
  script = "require './kept'\nrequire './edited'\n%i[alone reliant].each { |name| 200.times { send(name, _1) } }"
  write_file("kept.rb", "def alone(n) = n + 1\ndef reliant(n) = helper(n) + 1")
  write_file("edited.rb", "def helper(n) = n * 2")
  succeeding("-j:train", script: script)
  write_file("edited.rb", "def helper(n) = n * 3")
  result = succeeding("-j:v", "-j:p", script: script)
  assert_equal({ "alone" => "store" }, sources_in(result))
  assert_match(/refused Object#reliant .*: it relies on the source, and finds otherwise/, result.stderr)
end

test "a trained store serves read-only, from another path and for a copy of the project" do
  write_file("here/app.rb", WARM)
  succeeding("-j:train", "-j:store=built", "here/app.rb")
  assert_equal [0o644 & ~File.umask], Dir["built/*"].map { File.stat(_1).mode & 0o777 }.uniq
  FileUtils.mv("here", "there")
  FileUtils.mv("built", "shipped")
  FileUtils.chmod_R("a-w", "shipped")
  assert_equal({ "warm" => "store" }, sources_in(succeeding("-j:v", "-j:store=shipped", "there/app.rb", env: NO_COMPILER)))
ensure
  FileUtils.chmod_R("u+w", ".")
end

test "training merges what forked workers and children saw" do
  write_file("work.rb", "#{%w[forked spawned].map { "def #{_1}(n) = n + 1\n" }.join}def heat(name) = 200.times { send(name, _1) }")
  write_file("app.rb", %(require "./work"\nProcess.wait(fork { heat(:forked) })\nsystem("ruby", "-r./work", "-eheat(:spawned)")))
  succeeding("-j:train", "--exec", "ruby", "app.rb")
  result = succeeding("-j:v", "-r./work", "-e", "heat(:forked); heat(:spawned)", env: NO_COMPILER)
  assert_equal({ "forked" => "store", "spawned" => "store" }, sources_in(result))
end

test "a program that is ended by a signal is trained, and then dies of it" do
  result = rvm("-j:train", script: "#{WARM}Process.kill('TERM', $$)\nsleep")
  assert_equal "killed by SIGTERM", result.ending
  assert_equal({ "warm" => "store" }, sources_in(succeeding("-j:v", script: WARM)))
end

test "training shows its progress on a terminal, and Ctrl-C keeps what is finished" do
  # Of two batches, the compiler finishes only one.
  write_file("cc", <<~SH, mode: 0o755)
    #!/bin/sh
    case "$*" in *-shared*) mkdir #{Dir.pwd}/once || sleep 60; esac
    exec cc "$@"
  SH
  write_file("app.rb", Array.new(4) { "def warm#{_1}(n) = n + 1\n120.times { |n| send(:warm#{_1}, n) }\n" }.join)
  PTY.spawn(RVM, "-j:train", "-j:t=2", "-j:cc=./cc", "app.rb") do |screen, keyboard, pid|
    shown = +""
    shown << screen.readpartial(200) until shown.match?(%r{training \[#+ +\] [1-9]\d*/\d+ units})
    keyboard.write("\C-c")
    assert_match(/interrupted while training .*: [1-9]\d* units compiled/, screen.gets)
    Process.wait(pid)
  end
  assert_match(/^Machine code +[1-9]/, succeeding("--store").stdout)
end

test "--store describes the store, and --store=clear empties it of nothing but its own" do
  assert_match(/^Size +0.0 MB/, succeeding("--store", "-j:store=store").stdout)
  succeeding("-j:train", "-j:store=store", script: WARM)
  write_file("store/notes.txt", "mine")
  assert_match(%r{\AFolder +#{Dir.pwd}/store\n.*^Machine code +[1-9]\d* units}m, succeeding("-j:store=store", "--store").stdout)
  assert_match(/\ARemoved [1-9]\d* entries/, succeeding("--store=clear", "-j:store=store").stdout)
  assert_equal ["store/notes.txt"], Dir["store/*"]
  assert_match(/-j:store=DIR/, rvm("--store=elsewhere").stderr)
end

test "stale records change no result" do
  fuzzer = File.join(Project::ROOT, "scripts/fuzz-jit")
  result = Subprocess.run([fuzzer, "--stale", "--seed=10", "--count=10", "--rvm=#{RVM}"], timeout: 300)
  assert_equal "10 programs agreed, 0 differed\n", result.stdout + result.stderr
end

test "code whose record no longer fits is compiled again as soon as new code would be" do
  script = "require './edited'\ndef reliant(n) = helper(n) + 1\n(1..200_000).each(&method(:reliant))\nRVM::JIT.wait"
  write_file("edited.rb", "def helper(n) = n * 2")
  succeeding("-j:train", script: script)
  write_file("edited.rb", "def helper(n) = n * 3")
  assert_equal "compiler", sources_in(succeeding("-j:v", script: script))["reliant"]
end

test "a limit on the size of files costs only the stored code" do
  succeeding("-j:train", script: WARM)
  limited = Subprocess.run(["prlimit", "--fsize=500", RVM, "-j", "script.rb"], timeout: 60)
  assert_equal ["374750\n", "exit status 0"], [limited.stdout, limited.ending]
end

test "training says so when it has nowhere to write" do
  assert_match(/no code store to train/, succeeding("-j:train", "-j:no-store", script: WARM).stderr)
  assert_match(%r{could not write to /proc/sys}, succeeding("-j:train", "-j:store=/proc/sys", script: WARM).stderr)
end

test "an object with very many variables, of a very deep class, is compiled for but not recorded" do
  result = succeeding("-j:train", "-j:p", script: <<~'RUBY')
    subject = (1..2000).reduce(Object) { |parent, _| Class.new(parent) }.new
    subject.class.class_eval("def hot(_) = @v1")
    2000.times { subject.instance_variable_set("@v#{_1}", _1) }
    p Fiber.new { Array.new(300_000, &subject.method(:hot)).sum.tap { RVM::JIT.wait } }.resume
  RUBY
  assert_equal "300000\n", result.stdout
  assert_match(/ [1-9]\d* not recordable/, result.stderr)
end

test "a stored loop is not entered with variables that were captured after it was made" do
  script = <<~RUBY
    def apart = yield
    def hot(step, captures)
      turns = sum = 0
      $kept = proc { sum } if captures
      while (turns += 1) < 100
        apart { sum += 1 }
        step + step
      end
      [turns, sum]
    end
    p ARGV.empty? ? [hot(1, false), hot(1.5, false), hot(2**64, false)].last : hot(1, true)
  RUBY
  options = [*EAGER, "-j:no-inline", "-j:store=store", "-j:v"]
  succeeding(*options, script: script)
  result = succeeding(*options, script: script, args: ["captures"])
  assert_match(/compiled loop in Object#hot .* from the store/, result.stderr)
  assert_equal "[100, 99]\n", result.stdout
end
