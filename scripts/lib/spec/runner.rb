# Runs ruby/spec's files on one Ruby, a process for each.

require_relative "../project"
require_relative "../subprocess"
require_relative "outcome"

module Spec
  class Runner
    DRIVER = File.join(__dir__, "driver.rb")

    def initialize(ruby:, flags:, spec_root:, mspec_root:, timeout:)
      @ruby = ruby
      @flags = flags
      @spec_root = spec_root
      @mspec_root = mspec_root
      @timeout = timeout
    end

    def run(file, _only = nil)
      Dir.mktmpdir("rvm-spec") do |scratch|
        log = File.join(scratch, "log")
        File.write(log, "")
        command = [@ruby, *@flags, "-I#{@mspec_root}/lib", DRIVER, log, File.join(@spec_root, file)]
        process = Subprocess.run(command, env: environment(scratch), chdir: scratch, timeout: @timeout)
        Outcome.parse(File.binread(log), process, @spec_root)
      end
    end

    private

    def environment(scratch)
      Project::NEUTRAL_ENV.merge(
        "MSPEC_RUNNER" => "1", "RUBY_EXE" => @ruby, "RUBY_FLAGS" => @flags.join(" "),
        "SPEC_TEMP_DIR" => File.join(scratch, "tmp"), "XDG_CACHE_HOME" => File.join(scratch, "cache")
      )
    end
  end
end
