# Takes the place of yjit-bench's harness, so that a benchmark is a plain script to time from outside.
#
# Each body is repeated to take at least five seconds under YJIT on the machine in docs/performance.md.

REPETITIONS = {
}.freeze

def run_benchmark(_suggested_repetitions, &body)
  name = File.basename($PROGRAM_NAME.delete_suffix("/benchmark.rb"), ".rb")
  (ENV["N"]&.to_i || REPETITIONS.fetch(name)).times(&body)
end
