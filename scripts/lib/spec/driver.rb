# Runs one ruby/spec file inside the Ruby under test, and logs each outcome at once so that a crash loses nothing.
#
# It stands in for mspec's own command, whose option parser and formatters would need far more of Ruby to work.

require "mspec"
autoload :MSpecScript, "mspec/utils/script" # The specs of the C API look into it.

# mspec raises for an engine that it does not know. rvm's immediate integers have 63 bits, as CRuby's do.
def fixnum_max
  (2**62) - 1
end

def fixnum_min
  -(2**62)
end

# mspec calls these methods as the examples run. Outcome.parse reads the log.
class SpecOutcomeLog
  def initialize(path)
    @file = File.open(path, "wb")
    @file.sync = true
  end

  def before(example)
    @passed = false
    @failed = false
    record "start", example.description
  end

  def passed(_example, _block)
    @passed = true
  end

  def exception(state)
    @failed = true
    record "error", state.message
    record "backtrace", state.exception.backtrace.join("\n") if state.exception.backtrace
  end

  def after(_example)
    record(@passed && !@failed ? "pass" : "fail", "")
  end

  def finish
    record "finish", ""
  end

  def record(kind, text)
    @file.write(kind, "\x1F", text, "\x1E")
  end
end

log = SpecOutcomeLog.new(ARGV.shift)
[:before, :passed, :exception, :after, :finish].each { |event| MSpec.register(event, log) }
MSpec.register_files([ARGV.shift])
MSpec.files
MSpec.actions(:finish)
