# Runs one program in the interpreter and in another way, and says how the two differ.

require_relative "../project"
require_relative "../subprocess"

module Differential
  # `rounds` is how long a program has to warm up before these options compile it.
  Setting = Struct.new(:options, :rounds)

  SETTINGS = [
    Setting.new(%w[-j:threshold=25], 40),
    Setting.new(%w[-j:threshold=25 -j:tier=1], 40),
    Setting.new(%w[-j:threshold=25 -j:force-exit=37], 40),
    Setting.new(%w[-j:threshold=25 -j:hot-inline-size=600], 40),
    Setting.new(%w[-j:threshold=25 --gc-stress], 40),
    Setting.new(%w[-j:threshold=25 -j:l], 40),
    Setting.new(%w[-j:threshold=8 -j:m=1], 20),
    Setting.new(%w[-j:threshold=25 -j:no-inline -j:osr-threshold=5], 40),
    Setting.new([], 8000)
  ].freeze

  class Comparison
    TIMEOUT = 120
    # A program that fails may be shrunk into one that never compiles, but no generated one may be like that.
    COMPILED = /^rvm jit .*: compiled /
    TROUBLE = /^rvm: .*|^rvm jit .*: gave up on .* after \w+$|^rvm jit .*: cancelled .*error.*/

    # `folder` holds the program and a code store, so that the prelude is compiled only once.
    def initialize(rvm, folder)
      @rvm = rvm
      @folder = folder
    end

    def with_jit(source, setting)
      expected = run([@rvm], source, setting)
      actual = run([@rvm, "-j:wait", "-j:v", "-j:store=#{@folder}/store", *setting.options], source, setting)
      difference(expected, actual) || actual.stderr[TROUBLE] || (:idle unless actual.stderr.match?(COMPILED))
    end

    def with_cruby(source, setting)
      difference(run([Project.executable(Project::CRUBY)], source, setting), run([@rvm], source, setting))
    end

    private

    def run(command, source, setting)
      File.write(File.join(@folder, "program.rb"), source)
      Subprocess.run([*command, "program.rb", setting.rounds.to_s],
                     timeout: TIMEOUT, env: Project::NEUTRAL_ENV, chdir: @folder)
    end

    def difference(expected, actual)
      return "expected #{expected.ending}, got #{actual.ending}" if expected.ending != actual.ending
      return "both ended with #{expected.ending}: #{expected.stderr}" unless expected.success?
      return if expected.stdout == actual.stdout

      wanted = expected.stdout.lines
      printed = actual.stdout.lines
      index = (0..).find { |line| wanted[line] != printed[line] }
      "expected #{wanted[index].inspect}\n     got #{printed[index].inspect}"
    end
  end
end
