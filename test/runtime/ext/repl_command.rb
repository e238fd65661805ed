# IRB and Pry, from the Ruby that runs this test, on rvm.

require "pty"
require "timeout"

TYPED = "def double(n)\n  n *\n    2\nend\nhash = {a: 1,\n b: 2}\n%w[a\nb]\ncase 1\nwhen 1 then 2\nend\n1 +)\n" \
        "value = double(value) + hash[:b]\nexit\n".freeze

def repl_env
  { "RVM_RUBY_HOME" => RbConfig::CONFIG["prefix"], "HOME" => Dir.pwd, "XDG_CONFIG_HOME" => nil, "TERM" => "xterm" }
end

test "IRB reads statements of several lines from a pipe" do
  typed = "value = 20\n#{TYPED.sub("exit", "p value")}"
  result = rvm("-e", "require 'irb'; IRB.start", "--", "--noecho", "--noverbose", env: repl_env, stdin: typed)
  assert_match(/SyntaxError.*^42$/m, result.stdout)
end

test "binding.pry changes the program's variables" do
  result = rvm(script: "require 'pry'\nPry.config.multiline = false\nvalue = 20\nbinding.pry\np value", stdin: TYPED, env: repl_env)
  assert_match(/42\n\z/, result.stdout)
  assert_equal 1, result.stdout.scan("unexpected ')'").size
end

test "binding.irb works on a terminal" do
  write_file(".irbrc", "IRB.conf[:USE_MULTILINE] = IRB.conf[:USE_SINGLELINE] = false")
  write_file("script.rb", "value = 20\nbinding.irb\nputs \"now \#{value}\"")
  PTY.spawn(repl_env, RVM, "script.rb") do |screen, keyboard, pid|
    keyboard.write(TYPED)
    Timeout.timeout(30) { assert_match(/now 42/, screen.each_line.find { |line| line.match?(/now \d/) }) }
  ensure
    Process.kill(:KILL, pid)
    Process.wait(pid)
  end
end
