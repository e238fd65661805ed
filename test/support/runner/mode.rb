# The ways in which the same Ruby tests and programs are run.

module TestRunner
  # `command` is a Ruby and its options. `slowdown` multiplies the time limits.
  Mode = Struct.new(:name, :command, :slowdown) do
    def timeout = 60 * slowdown
  end

  module Modes
    NAMES = %w[unit host interpreted jit gc-stress clang force-exit sanitize cruby].freeze
    EAGER_JIT = %w[-j:wait -j:threshold=2 -j:no-store].freeze
    FORCED_EXIT_PERIODS = [1, 3, 7].freeze

    def self.everyday(rvm, slowdown = 1)
      [Mode.new("interpreted", [rvm], slowdown), Mode.new("jit", [rvm, *EAGER_JIT], slowdown * 5)]
    end

    def self.thorough(rvm)
      [
        Mode.new("gc-stress", [rvm, "--gc-stress"], 10),
        Mode.new("clang", [rvm, *EAGER_JIT, "-j:l"], 10),
        *FORCED_EXIT_PERIODS.map { |n| Mode.new("force-exit", [rvm, *EAGER_JIT, "-j:force-exit=#{n}"], 10) }
      ]
    end

    # Benchmarks run as users would run them.
    def self.timed(rvm) = [Mode.new("interpreted", [rvm], 2), Mode.new("jit", [rvm, "-j"], 2)]

    def self.sanitized(rvm) = everyday(rvm, 5).map { |mode| Mode.new("sanitize", mode.command, mode.slowdown) }

    def self.cruby(ruby) = [Mode.new("cruby", [ruby], 1)]

    # Debian's Ruby, which runs the tests that look at rvm from outside.
    def self.host = Mode.new("host", [RbConfig.ruby, "-r", File.expand_path("../command.rb", __dir__)], 30)
  end
end
