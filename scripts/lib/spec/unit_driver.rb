# Loaded before one of CRuby's test files. It logs each outcome at once, so that a crash loses nothing.

require "test/unit"

# The suite's runner calls these methods as the tests run. Outcome.parse reads the log.
module UnitOutcomeLog
  FOLDER = ENV.delete("UNIT_OUTCOME_FOLDER")
  LOG = File.open("#{FOLDER}/log", "ab").tap { |file| file.sync = true }
  WANTED = File.exist?("#{FOLDER}/wanted") ? Marshal.load(File.binread("#{FOLDER}/wanted")) : nil
  PROCESS = Process.pid

  # Some tests fork and let the child run on.
  def self.write(kind, text) = Process.pid == PROCESS && LOG.write(kind, "\x1F", text.b, "\x1E")

  def self.id(suite, method) = "#{suite}##{method}".b.dump[1..-2]

  def _start_method(test)
    @has_failed = false
    UnitOutcomeLog.write("start", UnitOutcomeLog.id(test.class, test.__name__))
  end

  def record(_suite, _method, _assertions, _time, error, _location = nil)
    return unless error

    @has_failed = true
    UnitOutcomeLog.write("error", "#{error.class}: ".b + error.message.b)
    UnitOutcomeLog.write("backtrace", error.backtrace.map(&:b).join("\n")) if error.backtrace
  end

  def _end_method(_test) = UnitOutcomeLog.write(@has_failed ? "fail" : "pass", "")

  def _run_suites(...) = super.tap { UnitOutcomeLog.write("finish", "") }

  module Selection
    def test_methods = WANTED ? super.select { |method| WANTED.key?(UnitOutcomeLog.id(self, method)) } : super
  end
end

# The tests of Coverage ask RubyVM which parser is in use, only to pass that choice on to their child processes.
if $PROGRAM_NAME.end_with?("test_coverage.rb") && !defined?(RubyVM)
  module RubyVM
    module InstructionSequence
      def self.compile(_source) = Array.new(5) { {} }
    end
  end
end

Test::Unit::Runner.prepend(UnitOutcomeLog)
Test::Unit::TestCase.singleton_class.prepend(UnitOutcomeLog::Selection)
