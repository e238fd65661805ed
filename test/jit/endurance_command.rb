# Long lives and shared stores.

require_relative "../support/jit"

# Prints the megabytes and the mappings that the process gained over the last two thirds of its life, and its units.
def growth(rounds, body) = <<~RUBY
  def footprint
    GC.start
    [File.read("/proc/self/status")[/VmRSS:(.*)/, 1].to_i, File.readlines("/proc/self/maps").size]
  end
  early = nil
  #{rounds}.times do |round|
    early = footprint if round == #{rounds / 3}
    #{body}
  end
  late = footprint
  puts (late[0] - early[0]) / 1024, late[1] - early[1], RVM::JIT.stats[:compiled]
RUBY

def assert_flat(result)
  megabytes, mappings, compiled = result.stdout.split.map(&:to_i)
  assert megabytes < 8 && mappings < 60, "it grew by #{megabytes} MB and #{mappings} mappings"
  compiled
end

test "new methods are heated for ever" do
  # Their C is the same, so all but the first come from the store.
  compiled = assert_flat succeeding(*EAGER, "-j:c=20", timeout: 300, script: growth(1500, <<~RUBY))
    Class.new.class_eval("def hot(n) = n + 1\\nnew").instance_eval(#{("hot(1)\n" * 6).inspect})
  RUBY
  assert compiled >= 1500
end

test "one method is redefined for ever" do
  compiled = assert_flat succeeding("-j:wait", timeout: 300, script: growth(900, <<~'RUBY'))
    Object.class_eval("def changing(n) = n + #{round}")
    total = 0
    20_000.times { |step| total += changing(step) }
    total == 199_990_000 + 20_000 * round or abort
  RUBY
  assert compiled.between?(1, 60), "#{compiled} units were compiled"
end

test "eight processes share a store while some are killed" do
  definitions = Array.new(4) { |index| "def hot#{index}(n) = n * #{index + 2}\n#{"hot#{index}(1)\n" * 6}" }
  write_file("shared.rb", "#{definitions.join}p hot0(1) + hot1(1) + hot2(1) + hot3(1), RVM::JIT.stats[:compiled]")
  command = [RVM, *EAGER, "-j:store=store", "-j:v", "shared.rb"]
  runs = Array.new(8) { IO.popen(command, err: %i[child out]) }
  runs.first(4).each_with_index do |run, index|
    (2 * index + 1).times { run.gets } # It has just queued a method.
    Process.kill("KILL", run.pid)
  end
  assert_equal [%W[14\n 4\n]] * 4, (runs.last(4).map { |run| run.readlines.grep_v(/\Arvm jit/) })
  runs.each(&:close)
  assert_equal 4, succeeding(*command.drop(1)).stderr.scan("from the store").size
end
