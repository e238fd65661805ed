# The harness of `require "rvm/bench"`, with very short samples.

require "json"

def run_bench(cases, *flags, settings: "")
  rvm(*flags, script: <<~RUBY, timeout: 120)
    require "rvm/bench"
    RVM::Bench.run(**{ forks: 2, samples: 3, sample_time: 0.005, max_warmup: 2 }.merge({ #{settings} })) do |bench|
      #{cases}
    end
  RUBY
end

test "the table compares each case with the first, and progress goes to stderr" do
  result = run_bench(<<~RUBY, settings: "forks: 4")
    bench.measure("quick") { Array.new(bench.opaque(2)) { +"x" } }
    bench.measure("slow") { sleep 0.002 }
  RUBY
  assert_match(/^case +per call +95% interval +GC +objects/, result.stdout)
  assert_match(/^slow +[\d.]+ ms +\+\/-[\d.]+% .* ([\d.]+x slower|no real difference)$/, result.stdout)
  assert_match(%r{^fork 4/4: slow$}, result.stderr)
end

test "each fork is a fresh process, and JSON has its samples" do
  result = run_bench(<<~RUBY, settings: "format: :json")
    touched = false
    bench.measure("first") { touched = Array.new(10) { bench.opaque(Object.new) } }
    bench.measure("second") { raise "state leaked" if touched }
  RUBY
  first, second = JSON.parse(result.stdout)["cases"]
  assert_equal 4, (first["forks"] + second["forks"]).map { _1["pid"] }.uniq.size
  assert_equal([3, 3], first["forks"].map { _1["samples"].size })
  assert first["allocations"].between?(11, 13), first["allocations"].inspect
  assert first["mean"].between?(*first["interval"])
end

# The times are given, since two real empty bodies can differ by more than the margin on a busy machine.
test "a body that is no slower than an empty one is reported" do
  result = rvm("-rrvm/bench", "-e", <<~RUBY)
    def result_of(times, baseline = nil)
      samples = times.map { RVM::Bench::Batch.new(0, 1, _1, 0, 0, 0, 0) }
      RVM::Bench::Result.new("case", [RVM::Bench::Trial.new(1, [], samples, true)], baseline)
    end
    empty = result_of([1.0, 3.0])
    p [[1.1, 9.0], [1.5, 1.5]].map { result_of(_1, empty).warnings.grep(/optimised away/).size }
  RUBY
  assert_equal "[1, 0]\n", result.stdout
end

test "a body that works draws no warning" do
  result = run_bench('bench.measure("work") { (1..bench.opaque(1000)).to_a }')
  assert_match(/^work /, result.stdout)
  refute result.stdout.include?("optimised away")
end

test "the warm-up curve has a line for each fork" do
  assert run_bench('bench.measure("a < b") { 1 }', settings: 'svg: "warmup.svg", format: nil').success?
  chart = File.read("warmup.svg")
  assert_equal 2, chart.scan("<polyline").size
  assert_match(/\A<svg .*a &#60; b.*<\/svg>\n\z/m, chart)
end

test "intervals and differences follow Student's distribution" do
  result = rvm("-rrvm/bench", "-e", <<~RUBY)
    low, near, far = [[9, 10, 11, 10, 10], [10, 11, 12, 9, 10], [12, 13, 14, 13, 13]].map { RVM::Bench::Estimate.new(_1) }
    p [low.margin.round(2), low.differs_from?(near), low.differs_from?(far)]
  RUBY
  assert_equal "[0.88, false, true]\n", result.stdout
end

test "a failing case and bad settings are explained" do
  assert_match(/the case "bad" failed: script.rb:3.*boom \(RuntimeError\)/,
               run_bench('bench.measure("bad") { raise "boom" }').stderr)
  assert_match(/the case "gone" ended early/, run_bench('bench.measure("gone") { exit! }').stderr)
  assert_match(/no case to measure/, run_bench("").stderr)
  assert_match(/format must be/, run_bench("", settings: "format: :xml").stderr)
end

test "the warm-up outlasts compilation" do
  result = run_bench(<<~RUBY, "-j:threshold=2000", settings: "forks: 1, samples: 8, max_warmup: 60, format: :json")
    def total(count) = (1..count).inject(0) { |sum, number| sum + step(number) }
    def step(number) = number
    bench.measure("steady") { total(bench.opaque(1000)) }
  RUBY
  fork = JSON.parse(result.stdout).dig("cases", 0, "forks", 0)
  assert fork["settled"]
  assert fork["warmup"].sum { _1["compilations"] } > 0
end

test "a sample with a compilation in it is flagged" do
  result = run_bench(<<~RUBY, "-j:wait", "-j:threshold=50", settings: "forks: 1, max_warmup: 0.000001")
    def work(count) = count.times.sum
    bench.measure("cold") { 100.times { work(3) } }
  RUBY
  assert_match(/^warning: cold: code was compiled or invalidated during \d of 3 samples/, result.stdout)
  assert_match(/^warning: cold: the JIT was still busy/, result.stdout)
end
