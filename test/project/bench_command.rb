# scripts/bench, on scripts that take no time.

def bench(*arguments)
  Subprocess.run([File.join(Project::ROOT, "scripts/bench"), "--rvm", RVM, "--ruby", "ruby", *arguments], timeout: 120)
end

def skip_unless_orphans_can_be_adopted = skip_if_emulated("qemu-user lacks PR_SET_CHILD_SUBREAPER")

test "loops are reported apart from programs, with time and memory" do
  skip_unless_orphans_can_be_adopted
  write_file("scripts/loop_count.rb", "puts 1")
  write_file("scripts/large.rb", "text = 'x' * 80_000_000; sleep 0.2; puts text.size")
  result = bench("--only", "ruby,rvm", "scripts")
  assert result.success?, result.stderr
  assert_match(/^Loops: wall time \(s\) +ruby +rvm\nloop_count .*\ngeometric mean .*\nspeed against ruby +1.00x/,
               result.stdout)
  assert_match(/^Programs: CPU time/, result.stdout)
  assert_match(/^Programs: peak memory.*\nlarge +(\d\d\d|[7-9]\d) +(\d\d\d|[7-9]\d)$/, result.stdout)
end

test "the time of a detached process is counted" do
  skip_unless_orphans_can_be_adopted
  write_file("detach.rb", <<~RUBY)
    fork do
      fork { nil while Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) < 0.5 }
    end
  RUBY
  assert_match(/CPU time.*\ndetach +0\.[5-9]/, bench("--only", "ruby", "detach.rb").stdout)
end

test "a different output or a failure is a fault, unless the lines are ignored" do
  skip_unless_orphans_can_be_adopted
  write_file("engine.rb", "puts defined?(RVM) ? :rvm : :ruby")
  write_file("broken.rb", "exit 3")
  result = bench("--only", "ruby,rvm", "engine.rb", "broken.rb")
  refute result.success?
  assert_match(/^FAILED engine on rvm: printed something else\nFAILED broken on ruby: failed/, result.stdout)
  assert bench("--only", "ruby,rvm", "--ignore", "^r", "engine.rb").success?
end

test "scripts with one name each get a row" do
  skip_unless_orphans_can_be_adopted
  write_file("first/run.rb", "puts 1")
  write_file("second/run.rb", "puts 2")
  assert_match(%r{^first/run .*\nsecond/run }, bench("--only", "rvm", "first", "second").stdout)
end

test "bad arguments are named" do
  assert_match(/no script at .*missing/, bench("missing").stderr)
  assert_match(/nonsense is not available/, bench("--only", "nonsense").stderr)
end

test "an operation is timed at two sizes" do
  report = bench("--operations", "array", "--match", "Array#join$").stdout
  assert_match(/^Array#join +[\d.]+ +[\d.]+ +[\d.]+x +[\d.]+x/, report)
  assert_match(/^geometric mean of 1 /, report)
end

test "an unknown subject is refused, with a list of the known ones" do
  assert_match(/no subject arrays; there are array, /, bench("--operations", "arrays").stderr)
end

test "a server's rate and latency are reported, unless a request fails" do
  write_file("server.rb", <<~'RUBY')
    require "socket"
    server = TCPServer.new("127.0.0.1", 0)
    puts "http://127.0.0.1:#{server.addr[1]}/"
    $stdout.flush
    status = defined?(RVM) ? "200 OK" : "500 Error"
    loop do
      Thread.new(server.accept) do |client|
        client.write("HTTP/1.1 #{status}\r\nContent-Length: 0\r\n\r\n") while client.gets("\r\n\r\n")
      rescue SystemCallError
        client.close
      end
    end
  RUBY
  assert_match(/^server +requests a second .*\nrvm( +[\d.]+){4}$/, bench("--server", "--seconds=1", "--only=rvm", "server.rb").stdout)
  assert_match(/requests failed/, bench("--server", "--seconds=1", "--only=ruby", "server.rb").stderr)
end
