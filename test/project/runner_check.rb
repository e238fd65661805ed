# The test runner notices every way in which a test can go wrong. Debian's Ruby stands in for rvm.

%w[batches harness_job mode program_job].each { |name| require_relative "../support/runner/#{name}" }

STAND_IN = TestRunner::Mode.new("stand-in", [RbConfig.ruby, "--disable-gems"], 1)

def write_tests(*sources)
  sources.each_with_index.map { |source, index| File.expand_path(write_file("#{index}_test.rb", source)) }
end

def failures_of(*sources, mode: STAND_IN) = TestRunner::HarnessJob.new(write_tests(*sources), mode).run.map(&:failure)

test "each assertion passes when it holds and fails when it does not" do
  holding = ["assert 1", "refute nil", "assert_equal [1], [1]", "assert_nil nil", "assert_same :a, :a",
             "assert_match(/a/, 'cat')", "assert_raises(RuntimeError, /o/) { raise 'no' }"]
  broken = ["assert nil", "refute 1", "assert_equal 1, 2", "assert_nil false", "assert_same [], []",
            "assert_match(/b/, 'cat')", "assert_raises(RuntimeError) { 1 }", "assert_raises(TypeError) { raise 'no' }",
            "assert_raises(RuntimeError, 'n') { raise 'no' }", "assert_raises(Exception) { assert false }"]
  failures = failures_of((holding + broken).map { |code| "test('t') { #{code} }\n" }.join)
  assert_equal holding.map { true } + broken.map { false }, failures.map(&:nil?)
end

test "a test that asserts nothing fails" do
  assert_match(/asserts nothing/, failures_of("test('t') { 1 }").first)
end

test "a test is skipped only under emulation" do
  job = TestRunner::HarnessJob.new(write_tests("test('t') { skip_if_emulated('why'); assert false }"), STAND_IN)
  ENV["RVM_EMULATED"] = "1"
  assert_equal [nil, "why"], job.run.first.to_h.values_at(:failure, :reason_to_skip)
  ENV.delete("RVM_EMULATED")
  assert_match(/expected a true value/, job.run.first.failure)
end

test "a file that does not parse fails" do
  assert_match(/SyntaxError/, failures_of("def").first)
end

test "a crash fails its test, and later files still run" do
  crash, later = failures_of("test('t') { Process.kill(:KILL, $$) }", "test('t') { assert true }")
  assert_match(/SIGKILL/, crash)
  assert_nil later
end

test "leaving early with status 0 fails" do
  assert_match(/did not finish/, failures_of("exit!(0)").first)
end

test "a hang times out" do
  impatient = TestRunner::Mode.new("impatient", STAND_IN.command, 0.005)
  assert_match(/timed out/, failures_of("sleep", mode: impatient).first)
end

test "a program reads its input and is held to its recorded output" do
  job = TestRunner::ProgramJob.new(File.expand_path(write_file("echo.rb", "print $stdin.read")), STAND_IN)
  write_file("echo.stdin", "a\nb\n")
  write_file("echo.out", "a\nb\n")
  assert_nil job.run.first.failure
  write_file("echo.out", "a\nc\n")
  assert_match(/line 2/, job.run.first.failure)
end

test "files that could disturb each other do not share a process" do
  first, clashing, other, patching, marked =
    write_tests("class Ox; end", "module Ox; end", "class Yak; end", "class Integer; end", "# Isolated: it traps")
  assert_equal [[patching], [marked], [first, other], [clashing]],
               TestRunner::Batches.of([first, clashing, other, patching, marked])
end
