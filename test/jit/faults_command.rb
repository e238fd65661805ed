# A fault of the toolchain, or a script that upsets it, changes neither output nor status and leaves nothing behind.

require_relative "../support/jit"

HEAT = "def hot(number) = number * number\n#{"hot(1)\n" * 6}".freeze
FINISH = "RVM::JIT.wait\np hot(12)\nexit 3\n".freeze

def eventually(what)
  deadline = Time.now + 30
  sleep 0.01 until (happened = yield) || Time.now > deadline
  assert happened, "it never happened that #{what}"
end

def running?(pid)
  File.read("/proc/#{pid}/stat")[/\) (\w)/, 1] != "Z"
rescue Errno::ENOENT, Errno::ESRCH
  false
end

# A compiler that does this before each unit. It notes its own process and the spawner's in `pids`.
def mock_compiler(action)
  "-j:cc=./#{write_file("cc", <<~SH, mode: 0o755)}"
    #!/bin/sh
    for argument; do [ "$previous" = -o ] && output=$argument; previous=$argument; done
    case "$*" in *-shared*)
      echo $$ $PPID >>#{Dir.pwd}/pids
      #{action}
    esac
    exec cc "$@"
  SH
end

def assert_nothing_left
  eventually("TMPDIR was empty") { Dir.empty?(ENV.fetch("TMPDIR")) }
  pids = File.exist?("pids") ? File.read("pids").split : []
  eventually("the compiler and the spawner ended") { pids.none? { |pid| running?(pid) } }
end

def assert_unharmed(result, warning: nil, compiled: false, output: "144\n")
  assert_equal [output, 3], [result.stdout, result.status.exitstatus]
  assert_equal warning ? 1 : 0, result.stderr.scan(/^rvm: /).size
  assert_match warning, result.stderr if warning
  assert_equal compiled, row_of(result, "Object#hot").compiled.positive?
  assert_nothing_left
end

def run_hot(*options, env: {}) = rvm(*EAGER, "-j:p", *options, script: HEAT + FINISH, env: env)

def run_limited(limit, script)
  Subprocess.run(["prlimit", limit, RVM, *EAGER, "-j:p", write_file("script.rb", script)], timeout: 120)
end

# Runs `action` in the script while the compiler is held up.
def during_compilation(action, set_up: "")
  waiting = "File.size?('pids') or sleep 0.05\n" * 400 # A loop would get hot, if the compiler were slow to start.
  held = mock_compiler("until [ -e #{Dir.pwd}/go ]; do sleep 0.02; done")
  rvm("-j:threshold=5", "-j:p", held, script: <<~RUBY)
    #{set_up}
    #{HEAT}
    #{waiting}
    #{action}
    File.write("#{Dir.pwd}/go", "")
    #{FINISH}
  RUBY
end

test "there is no compiler" do
  assert_unharmed run_hot("-j:cc=absent"), warning: /absent/
  assert_unharmed run_hot(env: { "PATH" => Dir.pwd }), warning: /compiler/
end

{
  "fails" => "exit 1",
  "is killed" => "kill -9 $$",
  "writes garbage" => 'seq 999 >"$output"; exit'
}.each do |what, action|
  test("the compiler #{what}") { assert_unharmed run_hot(mock_compiler(action)), warning: /JIT disabled/ }
end

test "the compiler hangs" do
  assert_unharmed run_hot(mock_compiler("sleep 600"), "-j:timeout=1"), warning: /JIT disabled/
end

test "exit does not wait for the compiler" do
  assert_unharmed during_compilation("p hot(12)\nexit 3")
end

test "a compiler that others may write to is refused" do
  option = mock_compiler("")
  File.chmod(0o777, "cc")
  assert_unharmed run_hot(option), warning: %r{#{Dir.pwd}/cc}
  refute File.exist?("pids")
end

{
  "cannot be made" => -> { "/proc/absent" },
  "is not a folder" => -> { File.expand_path(write_file("file", "")) },
  "is open to others" => -> { File.expand_path("open").tap { |path| FileUtils.mkdir_p(path, mode: 0o777) } }
}.each do |what, make|
  test "TMPDIR #{what}" do
    assert_unharmed run_hot(env: { "TMPDIR" => folder = make.call }), warning: /#{folder}/
  end

  test "the store #{what}" do
    assert_unharmed run_hot("-j:store=#{folder = make.call}"), warning: /#{folder}/, compiled: true
  end
end

test "TMPDIR or the store is read-only" do
  assert_unharmed run_hot(env: { "TMPDIR" => "/proc/sys" }), warning: %r{/proc/sys}
  assert_unharmed run_hot("-j:store=/proc/sys"), compiled: true
end

test "there is no room for files" do
  assert_unharmed run_limited("--fsize=2000", HEAT + FINISH), warning: /JIT disabled/
end

test "a damaged store is repaired" do
  run_hot("-j:store=store")
  Dir["store/*"].each { |entry| File.write(entry, "damage", File.size(entry) / 2) }
  %w[compiler store].each do |source|
    result = run_hot("-j:store=store", "-j:v")
    assert_unharmed result, compiled: true
    assert_match(/compiled Object#hot.* the #{source} in/, result.stderr)
  end
end

{
  "changes its folder" => "Dir.chdir('/')",
  "changes ENV" => "ENV.replace('PATH' => '/absent', 'TMPDIR' => '/absent')",
  "gets a signal" => "trap('USR1') { $got = true }\nProcess.kill('USR1', 0)\nsleep 0.01 until $got",
  "traps CHLD" => "trap('CHLD') { puts 'a child ended' }",
  "waits for any child" => "Process.waitall.empty? or abort"
}.each do |what, action|
  test("the script #{what} during a compilation") { assert_unharmed during_compilation(action), compiled: true }
end

# A script's first pipe cancels all units, so it has one beforehand.
test "the script closes descriptors during a compilation" do
  action = "3.upto(64) { |number| IO.for_fd(number).close rescue nil }"
  assert_unharmed during_compilation(action, set_up: "IO.pipe.each(&:close)"), compiled: true
end

test "both sides of a fork get the code that was being compiled" do
  result = during_compilation(<<~RUBY)
    if fork
      Process.wait
      RVM::JIT.wait
    end
    at_exit { p RVM::JIT.stats[:compiled] }
  RUBY
  assert_unharmed result, compiled: true, output: "144\n1\n" * 2
end

test "exec and kill -9 during a compilation" do
  assert_unharmed during_compilation("exec 'sh', '-c', 'echo 144; exit 3'")
  File.delete("pids")
  assert_equal "killed by SIGKILL", during_compilation("Process.kill('KILL', $$)").ending
  assert_nothing_left
end

test "the address space is limited to 2 GB" do
  busy = "kept = Array.new(1_000_000) { |index| [index] }\nThread.new { Fiber.new { kept.size }.resume }.join\n"
  assert_unharmed run_limited("--as=#{2 << 30}", busy + HEAT + FINISH), compiled: true
end
