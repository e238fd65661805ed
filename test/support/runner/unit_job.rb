# Runs the Catch2 tests that are written in the given C++ files.

require "cgi"
require_relative "job"

module TestRunner
  class UnitJob < Job
    TIMEOUT = 600

    def initialize(executable, files)
      super()
      @executable = executable
      @files = files
    end

    def run
      filter = @files.map { |file| "[##{File.basename(file, ".cpp")}]" }.uniq.join(",")
      result = launch([@executable, "--reporter", "xml", "--filenames-as-tags", filter],
                      timeout: TIMEOUT, chdir: Project::ROOT)
      verdicts = result.stdout.scrub.scan(%r{<TestCase name="(.*?)".*?>(.*?)</TestCase>}m).map { verdict(_1, _2) }
      explained = result.success? ? verdicts.any? : verdicts.any?(&:failure) && result.status.exited?
      verdicts << Verdict.new("unit tests", "the run was empty or cut short: #{describe_ending(result)}") unless explained
      verdicts
    end

    private

    def verdict(name, report)
      passed = report.include?('<OverallResult success="true"')
      Verdict.new("[unit] #{CGI.unescapeHTML(name)}", (plain_text(report) unless passed), report[/Skipped: (.*)/, 1])
    end

    def plain_text(report)
      located = report.gsub(/<[^>]* filename="(.*?)" line="(\d+)"[^>]*>/, '\1:\2').gsub(/<[^>]*>/, "")
      CGI.unescapeHTML(located).lines.grep(/\S/).map { |line| line.sub(/\A {6,10}/, "") }.join
    end
  end
end
