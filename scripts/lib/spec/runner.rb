# Runs spec files on one Ruby, a process for each, and remembers what the baseline passes.

require "digest"
require "json"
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

    def run(file)
      Dir.mktmpdir("rvm-spec") do |scratch|
        log = File.join(scratch, "log")
        File.write(log, "")
        command = [@ruby, *@flags, "-I#{@mspec_root}/lib", DRIVER, log, File.join(@spec_root, file)]
        process = Subprocess.run(command, env: environment(scratch), chdir: scratch, timeout: @timeout)
        Outcome.parse(File.binread(log), process, @spec_root)
      end
    end

    # The examples of `file` that this Ruby passes, cached by the Ruby's version and the file's text.
    def cached_passes(file)
      entry = File.join(cache, Digest::SHA256.hexdigest(file + File.binread(File.join(@spec_root, file))))
      return JSON.parse(File.read(entry, encoding: "UTF-8")) if File.exist?(entry)

      outcome = run(file)
      if outcome.abnormal_end
        warn "baseline: #{file}: #{outcome.abnormal_end}"
      else
        File.write("#{entry}.#{Process.pid}", JSON.generate(outcome.passed_ids))
        File.rename("#{entry}.#{Process.pid}", entry)
      end
      outcome.passed_ids
    end

    private

    def cache
      @cache ||= Project.cache("spec", Digest::SHA256.hexdigest(IO.popen([@ruby, "-v"], &:read))[0, 16])
    end

    def environment(scratch)
      Project::NEUTRAL_ENV.merge(
        "MSPEC_RUNNER" => "1", "RUBY_EXE" => @ruby, "RUBY_FLAGS" => @flags.join(" "),
        "SPEC_TEMP_DIR" => File.join(scratch, "tmp"), "XDG_CACHE_HOME" => File.join(scratch, "cache")
      )
    end
  end
end
