# Runs test files through harness.rb in one process, and reads its records.

require_relative "job"

module TestRunner
  class HarnessJob < Job
    HARNESS = File.expand_path("../harness.rb", __dir__)
    BACKTRACE_NOISE = %r{^.*test/support/\w+\.rb:\d+:in .*\n?}

    def initialize(files, mode, env: {})
      super()
      @files = files
      @mode = mode
      @env = env
    end

    # After a crash, the files that were not reached get a new process.
    def run
      @verdicts = []
      @remaining = @files.dup
      run_remaining until @remaining.empty?
      @verdicts
    end

    private

    def run_remaining
      result = launch([*@mode.command, HARNESS, *@remaining], timeout: @mode.timeout, env: @env)
      @file = @remaining.first
      @test = nil
      records = result.stdout.scrub.scan(/\x1E(\w+)\x1F(.*?)\x1F\n/m)
      records.each { |kind, text| read(kind, text) }
      @remaining = @remaining.drop(@remaining.index(@file) + 1)

      finished = result.success? && records.last&.first == "done"
      problem = finished ? runtime_warning(result) : "the process did not finish: #{describe_ending(result)}"
      conclude(problem) if problem
    end

    def read(kind, text)
      case kind
      when "file" then @file = text
      when "test" then @test = text
      when "pass" then conclude(nil)
      when "skip" then conclude(nil, text)
      when "fail" then conclude(relative(text.gsub(BACKTRACE_NOISE, "")))
      end
    end

    def conclude(failure, reason_to_skip = nil)
      @verdicts << Verdict.new("#{relative(@file)} [#{@mode.name}] #{@test}", failure, reason_to_skip)
      @test = nil
    end
  end
end
