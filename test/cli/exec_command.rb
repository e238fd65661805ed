# `rvm --exec` and `rvm -S`: every Ruby below a command is rvm.

ENGINE = "puts defined?(RVM) ? :rvm : :cruby".freeze
CRUBY = File.realpath(RbConfig.ruby)

def below(shell, *options, **keywords) = rvm(*options, "--exec", "sh", "-c", shell, **keywords)

test "a Ruby is rvm however it is started" do
  write_file("by_env", "#!/usr/bin/env ruby\n#{ENGINE}", mode: 0o755)
  write_file("fixed", "#!/usr/bin/ruby -w\n#{ENGINE} if $VERBOSE", mode: 0o755)
  write_file("parent.rb", <<~RUBY)
    system(RbConfig.ruby, "by_env")
    system("./fixed", close_others: true)
    system("#{CRUBY}", "by_env", unsetenv_others: true)
  RUBY
  assert_equal "rvm\n" * 7, below("ruby by_env; ./by_env; ./fixed; #{CRUBY} by_env; ruby parent.rb").stdout
  assert_equal "rvm\n", rvm("--exec", "./fixed").stdout
  assert_equal "rvm\n", rvm("--exec", "--", "ruby", "by_env", env: { "PATH" => "/nowhere" }).stdout
end

test "the options reach each of them, in any folder" do
  write_file("my lib/mine.rb", "puts :mine")
  write_file("first.rb", "puts :first")
  result = below("cd /; ruby -rmine -e 'p [RVM::JIT.enabled?, $VERBOSE]'", "-j:no-store", "-w", "-I", "my lib", "-r./first")
  assert_equal "mine\nfirst\n[true, true]\n", result.stdout
  assert_equal "#{Dir.pwd}/my lib\n", rvm("-C", "my lib", "--exec", "pwd").stdout
end

test "the command takes rvm's place, with its input, status and signals" do
  assert_equal "typed", rvm("--exec", "cat", stdin: "typed").stdout
  assert_equal 7, below("exit 7").status.exitstatus
  assert_equal Signal.list["TERM"], below("kill $$").status.termsig
  assert_equal "#{Process.pid}\n", below("echo $PPID").stdout
  assert_equal [], Dir.children(ENV.fetch("TMPDIR")) + Dir.children(ENV.fetch("XDG_CACHE_HOME"))
end

test "other programs are left alone, and an empty RVM_EXEC gives CRuby" do
  FileUtils.cp("/bin/echo", "rubyfmt")
  assert_equal "same\ncruby\n", below("./rubyfmt same; RVM_EXEC= ruby -e '#{ENGINE}'").stdout
end

test "a copy of rvm without its library can do it too" do
  FileUtils.cp(RVM, "ruby")
  assert_equal "rvm\nrvm\n", IO.popen(["./ruby", "--exec", "sh", "-c", "ruby -e '#{ENGINE}'; ./ruby -e '#{ENGINE}'"], &:read)
end

test "a command that cannot run is named" do
  write_file("plain", "")
  assert_equal([127, 126], %w[nowhere ./plain].map { |command| rvm("--exec", command).status.exitstatus })
  assert_equal "rvm: cannot run nowhere: No such file or directory\n", rvm("--exec", "nowhere").stderr
  assert_match(/no command specified for --exec/, rvm("--exec").stderr)
  assert_match(/-e cannot be used with --exec/, rvm("-e", "1", "--exec", "true").stderr)
  assert_match(/invalid switch in RVMOPT: --exec/, rvm("-e", "1", env: { "RVMOPT" => "--exec" }).stderr)
end

test "below -S, they get the JIT's options but none of Ruby's" do
  write_file("bin/tool", %(system("ruby -e 'p [RVM::JIT.enabled?, $VERBOSE]'"); p ENV.keys.grep(/LD_AUDIT|RVM_EXEC/)))
  result = rvm("-j:no-store", "-w", "-S", "tool", env: { "PATH" => "bin:#{ENV.fetch("PATH")}" })
  assert_equal "[true, false]\n[]\n", result.stdout
end

test "a plain script gets rvm when it asks for the Ruby that runs it, and otherwise what it names" do
  write_file("engine.rb", ENGINE)
  script = 'system("#{Gem.ruby} engine.rb; true"); system(RbConfig.ruby, "engine.rb"); system("ruby engine.rb")'
  assert_equal "rvm\nrvm\ncruby\n", rvm(script: script).stdout
end

test "RbConfig.ruby keeps its library under another PATH, and otherwise gets no variable of rvm's" do
  script = <<~RUBY
    system({ "PATH" => "/nowhere" }, RbConfig.ruby, "-rtmpdir", "-e", "p :found")
    system(RbConfig.ruby, "-e", "p ENV.keys - \#{ENV.keys}")
  RUBY
  assert_equal ":found\n[]\n", rvm(script: script, env: { "RVM_RUBY_HOME" => nil }).stdout
end
