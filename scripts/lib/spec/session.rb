# What scripts/spec and scripts/cruby-tests share: their options, and comparing rvm with the baseline file by file.

require "optparse"
require "shellwords"
require_relative "../parallel"
require_relative "baseline"
require_relative "report"

module Spec
  class Session
    BASELINE_TIMEOUT = 300

    def initialize(script, usage)
      @script = script
      @options = { ruby: Project::CRUBY, rvm: Project::RVM, flags: "", timeout: 30, jobs: Parallel::DEFAULT_JOBS }
      @parser = OptionParser.new(usage)
      declare_options
    end

    # Returns the arguments that are not options.
    def parse(arguments, at_least:)
      rest = @parser.parse(arguments, into: @options)
      abort @parser.help if rest.size < at_least
      refuse "name the baseline with --ruby or RVM_CRUBY" unless @options[:ruby]
      @options.values_at(:ruby, *(:rvm unless @options[:"baseline-only"])).each do |program|
        refuse "#{program} is not an executable file" unless File.file?(program) && File.executable?(program)
      end
      rest
    rescue OptionParser::ParseError => e
      refuse e.message
    end

    def refuse(reason) = abort("#{@script}: #{reason}")

    # The block makes a runner from a Ruby, its flags and a time limit. True if rvm passes all that the baseline does.
    def compare(files, root:)
      # A shell starts a background job with SIGINT ignored, and the tests would inherit that.
      trap("INT", "DEFAULT")
      files -= Dir.glob(@options[:exclude], base: root) if @options[:exclude]

      ruby = File.expand_path(@options[:ruby])
      baseline = Baseline.new(ruby: ruby, root: root, runner: yield(ruby: ruby, flags: [], timeout: BASELINE_TIMEOUT))
      expected = Parallel.map(files, jobs: @options[:jobs]) { |file| [file, baseline.passes(file)] }
      refuse "the baseline passes nothing in these files" if expected.all? { |_, ids| ids.empty? }
      return true if @options[:"baseline-only"]

      rvm = yield(ruby: File.expand_path(@options[:rvm]), flags: @options[:flags].shellsplit,
                  timeout: @options[:timeout])
      comparisons = Parallel.map(expected.reject { |_, ids| ids.empty? }, jobs: @options[:jobs]) do |file, ids|
        Comparison.new(file, ids, rvm.run(file, ids))
      end
      print_report(Report.new(comparisons))
    end

    private

    def declare_options
      @parser.on("--ruby PATH", "The CRuby 4.0 that is the baseline (default: $RVM_CRUBY)")
      @parser.on("--rvm PATH", "The binary to test (default: build/rvm)")
      @parser.on("--flags FLAGS", "Options for rvm, as in --flags='-j:wait -j:threshold=2'")
      @parser.on("-f", "--failures", "List each failing example with its message")
      @parser.on("-c", "--counts", "List the files by their number of failures")
      @parser.on("-e", "--errors", "List the most common error messages")
      @parser.on("-x", "--exclude GLOB", "Leave out the files that match")
      @parser.on("-t", "--timeout SECONDS", Float, "The time limit (default: #{@options[:timeout]})")
      @parser.on("-j", "--jobs N", Integer, "Files run at once (default: #{@options[:jobs]})")
      @parser.on("--baseline-only", "Only record what the baseline passes")
    end

    def print_report(report)
      report.print_failures if @options[:failures]
      report.print_counts if @options[:counts]
      report.print_common_errors if @options[:errors]
      report.print_abnormal_ends
      report.print_shares
      report.clean?
    end
  end
end
