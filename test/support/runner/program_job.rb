# Runs a whole program, which must succeed and, if NAME.out is beside it, print exactly that.
# NAME.if_emulated holds a reason to skip it under emulation.

require_relative "job"

module TestRunner
  class ProgramJob < Job
    def initialize(path, mode)
      super()
      @path = path
      @mode = mode
    end

    def run
      reason_to_skip = companion(".if_emulated") if Subprocess::EMULATED
      return [Verdict.new(name, nil, reason_to_skip.chomp)] if reason_to_skip

      result = launch([*@mode.command, File.basename(@path)],
                      timeout: @mode.timeout, chdir: File.dirname(@path), stdin: companion(".stdin") || "")
      failure = result.success? ? runtime_warning(result) || difference(result.stdout.b) : describe_ending(result)
      [Verdict.new(name, failure)]
    end

    private

    def name = "#{relative(@path)} [#{@mode.name}]"

    def companion(extension)
      path = @path.delete_suffix(".rb") + extension
      File.binread(path) if File.exist?(path)
    end

    def difference(output)
      expected = companion(".out")
      return if expected.nil? || expected == output

      wanted = expected.lines
      printed = output.lines
      index = (0..).find { |line| wanted[line] != printed[line] }
      "line #{index + 1} of the output differs\nexpected #{wanted[index].inspect}\n     got #{printed[index].inspect}"
    end
  end
end
