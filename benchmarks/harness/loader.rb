# Takes the place of yjit-bench's harness, so that a benchmark is a plain script to time from outside.
#
# Each body is repeated to take at least five seconds under YJIT on the machine in docs/performance.md.

REPETITIONS = {
  "30k_ifelse" => 18,
  "30k_methods" => 55,
  "binarytrees" => 26,
  "blurhash" => 33,
  "etanni" => 15,
  "fannkuchredux" => 15,
  "matmul" => 31,
  "nbody" => 160,
  "nqueens" => 100,
  "ruby-json" => 24,
  "rubykon" => 9,
  "sudoku" => 42,
}.freeze

def run_benchmark(_suggested_repetitions, &body)
  name = File.basename($PROGRAM_NAME.delete_suffix("/benchmark.rb"), ".rb")
  (ENV["N"]&.to_i || REPETITIONS.fetch(name)).times(&body)
end
