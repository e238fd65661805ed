# Runs CRuby's test files on one Ruby. After a crash or a hang, a new process takes the tests that are left.

require_relative "../project"
require_relative "../subprocess"
require_relative "outcome"

module Spec
  class UnitRunner
    DRIVER = File.join(__dir__, "unit_driver.rb")

    # What several processes did with one file.
    Outcomes = Struct.new(:parts) do
      def examples = parts.flat_map(&:examples)
      def stray_errors = parts.flat_map(&:stray_errors)
      def passed_ids = parts.flat_map(&:passed_ids)
      def complete? = parts.last.complete?
      def abnormal_end = parts.filter_map(&:abnormal_end).then { |endings| endings.join("; ") if endings.any? }
    end

    def initialize(ruby:, flags:, root:, timeout:)
      @ruby = ruby
      @flags = flags
      @root = root
      @timeout = timeout
    end

    # `only` lists the ids of the tests to run.
    def run(file, only = nil)
      outcomes = Outcomes.new([])
      loop do
        outcomes.parts << (last = run_once(file, only))
        return outcomes if last.complete? || last.examples.empty? || only.nil?

        only -= last.examples.map(&:id)
      end
    end

    private

    def run_once(file, only)
      Dir.mktmpdir("rvm-unit") do |scratch|
        log = File.join(scratch, "log")
        File.write(log, "")
        File.write(File.join(scratch, "continuation.rb"), "") # Several files require it for a few tests.
        File.binwrite(File.join(scratch, "wanted"), Marshal.dump(only.to_h)) if only
        command = [@ruby, *@flags, "-Ilib", "-I#{scratch}", "-r#{DRIVER}", file, "--seed=1"]
        process = Subprocess.run(command, env: environment(scratch), chdir: @root, timeout: @timeout, progress: log)
        Outcome.parse(File.binread(log), process, File.join(@root, "ruby"))
      end
    end

    def environment(scratch)
      temporary = File.join(scratch, "tmp").tap { |folder| Dir.mkdir(folder) }
      Project::NEUTRAL_ENV.merge("UNIT_OUTCOME_FOLDER" => scratch, "RUBY" => nil, "TMPDIR" => temporary,
                                 "XDG_CACHE_HOME" => File.join(scratch, "cache"))
    end
  end
end
