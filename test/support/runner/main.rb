# The test runner behind scripts/test: plans the jobs, runs them in parallel and prints each failure as it comes.

require "optparse"
require_relative "../../../scripts/lib/parallel"
require_relative "plan"

FAILURE_LINES = 40

options = { jobs: Parallel::DEFAULT_JOBS }
parser = OptionParser.new("Usage: scripts/test [options] [FILE or FOLDER...]")
parser.on("--full", "Add the slow modes, the packaging and the benchmarks")
parser.on("--slice", "Only a quick selection, under --gc-stress, forced exits and the sanitizers")
parser.on("--coverage", "Report the share of the C++ and of the embedded Ruby that the tests run, by folder")
parser.on("-m", "--mode NAMES", Array, "Only these of: #{TestRunner::Modes::NAMES.join(",")}") do |names|
  (names - TestRunner::Modes::NAMES).empty? ? names : raise(OptionParser::InvalidArgument, names.join(","))
end
parser.on("--refresh", "Rewrite the snapshots among these tests") { ENV["RVM_REFRESH_SNAPSHOTS"] = "1" }
parser.on("--rvm PATH", "Test this binary instead of building build/rvm")
parser.on("-j", "--jobs N", /\A[1-9]\d*\z/, "Processes run at once (default: #{options[:jobs]})", &:to_i)
begin
  paths = parser.parse(ARGV, into: options).map { |path| File.realpath(path) }
rescue OptionParser::ParseError, SystemCallError => e
  abort "scripts/test: #{e.message}"
end

jobs = TestRunner::Plan.new(paths, options).jobs
abort "scripts/test: no tests match" if jobs.empty?

coverage = TestRunner::Coverage.new.tap(&:clear) if options[:coverage]
$stdout.sync = true
verdicts = Parallel.map(jobs, jobs: options[:jobs]) do |job|
  job.run.each do |verdict|
    print "SKIP #{verdict.name}: #{verdict.reason_to_skip}\n" if verdict.reason_to_skip
    next unless verdict.failure

    details = verdict.failure.lines(chomp: true).first(FAILURE_LINES).map { |line| "    #{line}\n" }
    print "FAIL #{verdict.name}\n#{details.join}"
  end
end.flatten.reject(&:reason_to_skip)

coverage&.report
failed = verdicts.count(&:failure)
puts "#{verdicts.size - failed} passed, #{failed} failed"
exit failed.zero?
