# The test framework: `rvm test/support/harness.rb FILE...` loads the files, whose tests run as they are declared.
#
# It runs inside the Ruby under test, so it keeps to basic Ruby. It also has few methods and no blocks, because under
# the JIT's test options each one costs a run of the C compiler in every process.

# Not a StandardError, so that a plain `rescue` in the code under test cannot swallow it.
class AssertionFailed < Exception; end # rubocop:disable Lint/InheritException

class TestSkipped < Exception; end # rubocop:disable Lint/InheritException

$assertion_count = 0

# The runner picks these records out from whatever else the tests print.
def report_to_runner(kind, text)
  STDOUT.print("\x1E", kind, "\x1F", text, "\x1F\n")
  STDOUT.flush
end

def report_error_to_runner(error)
  backtrace = error.backtrace || []
  report_to_runner("fail", "#{error.class}: #{error.message}\n#{backtrace.join("\n")}")
end

def test(name)
  report_to_runner("test", name)
  count_before = $assertion_count
  yield
  raise AssertionFailed, "the test asserts nothing" if $assertion_count == count_before

  report_to_runner("pass", "")
rescue TestSkipped => e
  report_to_runner("skip", e.message)
rescue Exception => e # rubocop:disable Lint/RescueException
  report_error_to_runner(e)
end

# For a test of something that qemu-user does not do as Linux does. scripts/aarch64 sets the variable.
def skip_if_emulated(reason)
  raise TestSkipped, reason if ENV.key?("RVM_EMULATED")
end

def assert(value, message = nil)
  $assertion_count += 1
  raise AssertionFailed, message || "expected a true value, got #{value.inspect}" unless value
end

def refute(value, message = nil)
  $assertion_count += 1
  raise AssertionFailed, message || "expected false or nil, got #{value.inspect}" if value
end

def assert_equal(expected, actual)
  $assertion_count += 1
  raise AssertionFailed, "expected #{expected.inspect}, got #{actual.inspect}" unless expected == actual
end

def assert_nil(actual)
  assert_same(nil, actual)
end

def assert_same(expected, actual)
  $assertion_count += 1
  raise AssertionFailed, "expected the object #{expected.inspect}, got #{actual.inspect}" unless expected.equal?(actual)
end

def assert_match(pattern, text)
  $assertion_count += 1
  raise AssertionFailed, "expected #{text.inspect} to match #{pattern.inspect}" unless pattern === text
end

# Returns the exception. `message` is its whole message, or a Regexp for it.
def assert_raises(error_class, message = nil)
  $assertion_count += 1
  begin
    yield
  rescue error_class => e
    raise if AssertionFailed === e && error_class != AssertionFailed

    assert_match(message, e.message) if message
    return e
  end
  raise AssertionFailed, "expected #{error_class}, but nothing was raised"
end

paths = ARGV.dup
ARGV.clear
until paths.empty?
  path = paths.shift
  report_to_runner("file", path)
  begin
    load path
  rescue Exception => e # rubocop:disable Lint/RescueException
    report_error_to_runner(e)
  end
end
report_to_runner("done", "")
