# Turns the chosen paths and options into jobs, building each binary that they need.

require_relative "batches"
require_relative "coverage"
require_relative "harness_job"
require_relative "mode"
require_relative "program_job"
require_relative "unit_job"

module TestRunner
  class Plan
    KINDS = {
      unit: "test/**/*_test.cpp",
      ruby: "test/**/*_test.rb",
      command: "test/**/*_command.rb",
      check: "test/**/*_check.rb",
      slow: "test/**/*_slow.rb",
      program: "test/programs/**/*.out",
      benchmark: "benchmarks/*.rb"
    }.freeze
    SANITIZER_BUILD = %w[--folder=build-sanitize -Db_sanitize=address,undefined -Db_ndebug=false
                         -Doptimization=g].freeze
    # What CI runs in the slow modes: the language, the object model, C extensions, and programs that break the JIT's
    # assumptions.
    SLICE = %w[test/language test/runtime/object test/runtime/core/reflection test/runtime/capi
               test/programs/speculation].freeze
    SLICE_MODES = %w[gc-stress force-exit sanitize].freeze

    def initialize(paths, options)
      @options = options[:slice] ? { mode: SLICE_MODES, **options } : options
      paths = SLICE.map { File.join(Project::ROOT, _1) } if options[:slice] && paths.empty?
      @files = KINDS.transform_values { |pattern| select(pattern, paths) }
      @files.values_at(:benchmark, :slow).each(&:clear) if paths.empty? && !options[:full]
    end

    # The longest kinds come first, so that no worker is left with one at the end.
    def jobs = [*benchmark_jobs, *host_jobs, *program_jobs, *ruby_jobs, *unit_jobs]

    private

    def select(pattern, paths)
      files = Dir.glob(pattern, base: Project::ROOT).map { File.join(Project::ROOT, _1.sub(/\.out\z/, ".rb")) }
      paths.empty? ? files : files.select { |file| paths.any? { |path| "#{file}/".start_with?("#{path}/") } }
    end

    def wanted?(mode_name) = @options[:mode] ? @options[:mode].include?(mode_name) : true

    def only_wanted(modes) = modes.select { |mode| wanted?(mode.name) }

    # Checking expectations against CRuby needs no build.
    def cruby_only? = @options[:mode] == ["cruby"]

    # Naming a mode selects it even without --full.
    def wanted_slow?(mode_name) = (@options[:full] || @options[:mode]) && wanted?(mode_name)

    def built(target)
      Project.build(*(Coverage::BUILD if @options[:coverage]), target)
      File.join(@options[:coverage] ? File.join(Project::ROOT, Coverage::FOLDER) : Project::BUILD, target)
    end

    def sanitized(target)
      Project.build(*SANITIZER_BUILD, target)
      File.join(Project::ROOT, "build-sanitize", target)
    end

    def rvm
      @rvm ||= @options[:rvm] ? File.expand_path(@options[:rvm]) : built("rvm")
    end

    def common_modes
      @common_modes ||= (cruby_only? ? [] : only_wanted(Modes.everyday(rvm, @options[:coverage] ? 5 : 1))) + cruby_modes
    end

    def slow_modes
      return [] if cruby_only?

      modes = Modes.thorough(rvm).select { |mode| wanted_slow?(mode.name) }
      modes += Modes.sanitized(sanitized("rvm")) if wanted_slow?("sanitize")
      @options[:slice] ? modes.reverse.uniq(&:name) : modes
    end

    def cruby_modes
      return [] unless wanted_slow?("cruby")
      return Modes.cruby(Project.executable(Project::CRUBY)) if Project::CRUBY

      warn "Not comparing with CRuby: set RVM_CRUBY to a CRuby 4.0."
      []
    end

    def ruby_jobs
      return [] if @files[:ruby].empty?

      Batches.of(@files[:ruby]).product(slow_modes + common_modes).map { HarnessJob.new(_1, _2) }
    end

    def program_jobs
      return [] if @files[:program].empty?

      @files[:program].product(slow_modes + common_modes).map { ProgramJob.new(_1, _2) }
    end

    def benchmark_jobs
      return [] if @files[:benchmark].empty?

      @files[:benchmark].product(only_wanted(Modes.timed(rvm))).map { ProgramJob.new(_1, _2) }
    end

    def host_jobs
      return [] unless wanted?("host")

      launching = @files[:slow] + @files[:command]
      launching.map { |file| HarnessJob.new([file], Modes.host, env: host_env(file)) } +
        @files[:check].map { |file| HarnessJob.new([file], Modes.host) }
    end

    # The JIT's tests look at the code that it makes of the core library, which counters would change.
    def host_env(file)
      { "RVM_UNDER_TEST" => rvm, **(file.include?("/test/jit/") ? { Coverage::CORE_VARIABLE => nil } : {}) }
    end

    def unit_jobs
      return [] if @files[:unit].empty?

      executables = []
      executables << built("test/unit_tests") if wanted?("unit")
      executables << sanitized("test/unit_tests") if wanted_slow?("sanitize")
      executables.map { |executable| UnitJob.new(executable, @files[:unit]) }
    end
  end
end
