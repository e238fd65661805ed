# rvm --profile

require_relative "../../../support/profiles"

def shares(report) = report.scan(/(interpreted|compiled|core|extension|GC|JIT) ([\d.]+)%/).to_h.transform_values(&:to_f)
def top_row(report) = report[/method\n(.*)/, 1]

# For each process, the seconds in each chain of names.
def read_speedscope(path)
  data = JSON.parse(File.read(path))
  data["profiles"].map do |profile|
    assert_equal profile["samples"].size, profile["weights"].size
    assert((profile["endValue"] - profile["weights"].sum).abs < 1e-6)
    stacks = profile["samples"].map { |stack| stack.map { |index| data["shared"]["frames"].fetch(index)["name"] } }
    stacks.zip(profile["weights"])
  end
end

def seconds_in(stacks, name) = stacks.sum { |names, seconds| names.include?(name) ? seconds : 0 }

test "the summary names the top method, and leaves the program's output and status alone" do
  result = rvm("--profile", script: <<~RUBY)
    def idle = sleep(0.05)
    def count = (i = 0; i += 1 while i < 20_000_000)
    idle; count; puts :done; exit 3
  RUBY
  assert_equal ["done\n", 3], [result.stdout, result.status.exitstatus]
  assert_match(/interpreted +Object#count \(script.rb:2\)\z/, top_row(result.stderr))
  assert shares(result.stderr)["interpreted"] > 70
end

test "core methods and the collector are counted apart" do
  report = rvm("--profile", script: "def power = (7**2_000_000).to_s\npower").stderr
  assert_match(/core +Integer#to_s, from Object#power \(script.rb:1\)/, top_row(report))
  report = rvm("--profile", script: "all = Array.new(100_000) { [] }; 100.times { GC.start }; all.size").stderr
  assert_match(/GC +\(garbage collection\)/, top_row(report))
end

%w[gcc clang].each do |compiler|
  test "a method that #{compiler} has inlined keeps its time" do
    skip_if_emulated "qemu-user delivers a signal only at a branch"
    result = rvm("--profile", "-j:wait", "-j:cc=#{compiler}", script: <<~RUBY)
      def costly(n) = ((n * 7919) % 1_000_003 * n) % (n + 3) % (n / 7 + 1) % (n / 11 + 1)
      def total = (sum = 0; 15_000_000.times { |n| sum += costly(n) }; sum)
      total
    RUBY
    assert_match(/compiled +Object#costly \(script.rb:1\)/, top_row(result.stderr))
  end
end

test "the runtime's work for inlined code is that code's" do
  result = rvm("--profile", "-j:wait", script: <<~RUBY)
    def square(number) = number * number
    def squares(number) = 200_000.times.count { square(number) > 0 }
    squares(7**1500)
  RUBY
  assert_match(/compiled +Object#square \(script.rb:1\)/, top_row(result.stderr))
end

test "threads, fibers, deep stacks and dying code are sampled" do
  result = rvm("--profile=out.json", script: <<~RUBY)
    #{busy_methods}
    def down(depth) = depth.zero? ? spend(0.1) : down(depth - 1)
    Thread.new { Fiber.new { eval("def passing = spend(0.1)"); passing }.resume }.join
    Object.remove_method(:passing)
    GC.start
    down(3000)
  RUBY
  assert_equal "", result.stderr
  stacks, = read_speedscope("out.json")
  assert seconds_in(stacks, "Object#passing") > 0.02
  assert seconds_in(stacks, "(deeper calls)") > 0.02
end

test "the processes of one command share a file, which the next command starts again" do
  write_file("first.rb", "#{busy_methods("first")}\nProcess.wait(fork { spend(0.08); exit! })\nexec 'true'")
  write_file("second.rb", busy_methods("second"))
  rvm("--profile=my out.json", "--exec", "sh", "-c", "ruby first.rb & (cd /; ruby '#{Dir.pwd}/second.rb'); wait")
  profiles = read_speedscope("my out.json")
  assert_equal 3, profiles.size
  assert_equal(2, profiles.count { |stacks| (0.03..0.13).cover?(seconds_in(stacks, "Object#busy")) })
  rvm("--profile=my out.json", "-e", "")
  assert_equal 1, read_speedscope("my out.json").size
end

test "names are data in both kinds of file" do
  rvm("--profile=out.json", script: busy_methods(MARKUP, "bad\xFF"))
  files = JSON.parse(File.read("out.json"))["shared"]["frames"].map { |frame| frame.values_at("file", "line") }
  assert_equal [], [["#{MARKUP}.rb", 7], ["bad\uFFFD.rb", 7]] - files
  rvm("--profile=out.html", script: busy_methods(MARKUP))
  assert_match(/u003c.script.u003e/, File.read("out.html"))
  refute File.read("out.html").include?("<img")
end

test "a file that cannot be had stops the program before it starts" do
  assert_match(/invalid value for --profile: 'a.rb'/, rvm("--profile=a.rb", "-e", "p 1").stderr)
  result = rvm("--profile=nowhere/out.html", "-e", "p 1")
  assert_equal "", result.stdout
  assert_match(%r{cannot write the profile nowhere/out.html: No such file}, result.stderr)
end

test "a C extension's time is its own, also in threads that run side by side" do
  result = rvm("--profile=out.json", script: <<~RUBY)
    require "fiddle"
    find = Fiddle::Function.new(Fiddle.dlopen(nil)["strspn"], [Fiddle::TYPE_VOIDP] * 2, Fiddle::TYPE_SIZE_T)
    text = Fiddle::Pointer["ab" * 10_000_000]
    before = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    spent = -> { Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) - before }
    Array.new(3) { Thread.new { find.call(text, "abcdefghijklmnopqrstuvwxyz") while spent.call < 0.3 } }.each(&:join)
  RUBY
  assert_equal "", result.stderr
  assert seconds_in(read_speedscope("out.json")[0], "Fiddle::Function#call") > 0.2
  assert_equal "extension", JSON.parse(File.read("out.json"))["profiles"][0].then { _1["weights"].zip(_1["kinds"]).max[1] }
end
