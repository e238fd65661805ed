# Machine code in a packed executable.

require_relative "../../support/packing"

HOT_PROGRAM = <<~RUBY.freeze
  def hot(number) = number * 3 + 1
  def cold(number) = number - 1
  total = 0
  Integer(ARGV[0]).times { total += ARGV[1] ? cold(_1) : hot(_1) }
  puts total
RUBY

test "the executable uses the trained code with no flag, no compiler and no writing" do
  write_project("main.rb" => HOT_PROGRAM)
  assert_match(/\A1499500\n.*Machine code +\d/m, pack("-j:train", args: ["1000"]))
  result = run_tool("1000", env: { "RVMOPT" => "-j:p" })
  assert_equal "1499500\n", result.stdout
  assert_match(/^records: ([1-9]\d*) of \1 units/, result.stderr)

  untrained = run_tool("3000000", "cold", env: { "PATH" => ENV.fetch("PATH") })
  assert_equal ["4499995500000\n", ""], [untrained.stdout, untrained.stderr]
  assert_equal [], Dir.children(ENV.fetch("TMPDIR")) + Dir.children(ENV.fetch("XDG_CACHE_HOME"))
end

test "code that holds its own path is used too, and gives the packed path" do
  write_project("main.rb" => <<~RUBY)
    require "forwardable"
    Box = Struct.new(:items) { extend Forwardable; def_delegator :items, :size }
    def place(box) = [box.size, __FILE__, __FILE__.size, __FILE__.getbyte(0)]
    p ([Box.new([1])] * 500).map(&method(:place)).uniq
  RUBY
  pack("-j:train")
  result = run_tool(env: { "RVMOPT" => "-j:v" })
  assert_equal %([[1, "/rvm-packed/app/main.rb", 23, 47]]\n), result.stdout
  assert_match(/compiled Object#place .* from the store/, result.stderr)
end

test "it compiles nothing even if training found nothing warm" do
  write_project("main.rb" => HOT_PROGRAM)
  pack("-j:train", args: ["0"])
  assert_equal "4499995500000\n", tool_output("3000000", "cold", env: { "PATH" => ENV.fetch("PATH") })
  assert_equal [], Dir.children(ENV.fetch("XDG_CACHE_HOME"))
end

test "an interrupt ends the training of a server, and not the packing" do
  write_project("main.rb" => "(Process.kill('INT', 0); sleep) if ARGV[0]\nputs :served")
  pack("-j:train", args: ["train"])
  assert_equal "served\n", tool_output
end

test "the same records give the same bytes" do
  write_project("main.rb" => HOT_PROGRAM)
  assert_match(/holds no machine code/, try_packing("-j:store=../records").stderr)
  pack("-j:train", "-j:store=../records", args: ["1000"])
  trained = File.binread("tool")
  pack("-j:store=../records")
  assert trained == File.binread("tool")
end

test "training finds the sources that only a run can, and takes nothing that the run merely read" do
  install_gem("own", "chosen", "1.0")
  write_file("outside.rb", "")
  write_project(".env" => "TOKEN=hunter2", "data.txt" => "", "part.rb" => "", ".hidden.rb" => "", "main.rb" => <<~RUBY + LIST_FILES)
    require ARGV[0]
    ARGV.drop(1).each { require_relative _1 }
    TOKEN = File.exist?(".env") ? File.read(".env") + File.read("data.txt") : ""
    def secret = TOKEN.size
    1000.times { secret }
  RUBY
  pack("-j:train", args: %w[chosen part .hidden ../outside], env: own_gems)
  refute File.binread("tool").include?("hunter2")
  assert_equal "chosen 1.0\nmain.rb\npart.rb\n", tool_output("chosen", "part")
end

test "a training run that fails writes nothing" do
  write_project("main.rb" => "raise 'no'")
  assert_match(/no \(RuntimeError\).*rvm: the training run failed\n\z/m, try_packing("-j:train").stderr)
  refute File.exist?("tool")
end
