# What `rvm --compile` takes from a project, and what it does not.

require_relative "../../support/packing"

SECRETS = { ".env" => "TOKEN=1", "config/prod.env" => "TOKEN=2", "config/master.key" => "3", "config/credentials.yml" => "4",
            "config/server.pem" => "-----BEGIN RSA PRIVATE KEY-----\n", ".git/config" => "5", "config/id_ed25519" => "6" }.freeze

test "sources are found however the program spells their paths" do
  names = %w[lib/by_load_path relative joined pathname plugins/one plugins/deep/two commands/chosen listed_a listed_b late
             automatic loaded from_cwd passed/on]
  write_project(names.to_h { ["#{_1}.rb", "print '#{File.basename(_1)} '; Automatic ||= 1 if #{_1 == "automatic"}"] })
  write_project("unused.rb" => "", "main.rb" => <<~'RUBY' + LIST_FILES)
    require "pathname"
    def later = require_relative("late")
    lib = File.expand_path("lib", __dir__)
    $LOAD_PATH.unshift(lib) unless $LOAD_PATH.include?(lib)
    ROOT = File.dirname(__FILE__)
    require "by_load_path"
    require_relative "relative"
    require File.join(ROOT, "joined")
    require Pathname.new(__dir__) + "pathname"
    Dir["#{ROOT}/plugins/**/*.rb"].sort.each { |file| require file }
    require_relative "commands/#{ARGV[0]}"
    %w[a b].each { require_relative "listed_#{_1}" }
    later
    autoload :Automatic, "#{__dir__}/automatic"
    Automatic
    load File.expand_path("loaded.rb", __dir__)
    require "./from_cwd"
    Dir.glob(File.join(__dir__, "passed/*.rb")).each(&method(:require))
    puts
  RUBY
  pack
  order, *files = tool_output("chosen").lines(chomp: true)
  assert_equal "by_load_path relative joined pathname two one chosen listed_a listed_b late automatic loaded from_cwd on ", order
  assert_equal ["main", *names].map { "#{_1}.rb" }.sort, files.sort
end

test "folders of -I and relative ones of $LOAD_PATH are packed ones" do
  write_project("main.rb" => '$:.unshift "more"; require "a"; require "b"', "lib/a.rb" => "puts __FILE__", "more/b.rb" => "puts __FILE__")
  pack("-Ilib")
  assert_equal "/rvm-packed/app/lib/a.rb\n/rvm-packed/app/more/b.rb\n", tool_output
end

test "data stays beside the script, whatever links lead to either" do
  write_project("main.rb" => LIST_FILES)
  write_file("shared/words.txt", "")
  File.symlink("../shared", "project/data")
  File.symlink("project", "current")
  succeeding("--compile=tool", "--include=current/data", "current/main.rb")
  assert_equal %w[data/words.txt main.rb], tool_output.split
end

test "a script that needs only what is built in can be packed where no Ruby is installed" do
  write_project("main.rb" => "require 'json'; puts [1].to_json")
  pack(env: { "PATH" => "/nowhere", "RVM_RUBY_HOME" => nil })
  assert_equal "[1]\n", tool_output
end

test "a require that cannot be satisfied names its file and line, and leaves the earlier executable" do
  write_project("main.rb" => "puts :first")
  pack
  write_project("main.rb" => "\nrequire_relative 'lib/a'\nrequire_relative 'gone'", "lib/a.rb" => "def f\n\n  require 'no_such_gem'\nend")
  result = try_packing
  assert_equal [1, "rvm: lib/a.rb:3: cannot find no_such_gem\nrvm: main.rb:3: cannot find gone\n"], [result.status.exitstatus, result.stderr]
  assert_equal %w[project tool], Dir.children(".").sort
  assert_equal "first\n", tool_output
end

test "a syntax error stops the packing" do
  write_project("main.rb" => "require_relative 'broken'", "broken.rb" => "\n1 +* 2")
  assert_match(/\Arvm: broken\.rb:2/, try_packing.stderr)
  refute File.exist?("tool")
end

test "a require that the program can do without may be missing, and one that cannot be worked out gets a note" do
  write_project("main.rb" => <<~RUBY)
    begin
      require "no_such_gem"
    rescue LoadError => e
      puts e.message
    end
    require "win32ole" if RUBY_PLATFORM.include?("mingw")
    require ARGV[0] if ARGV[0]
  RUBY
  assert_match(/Notes +main\.rb:7: cannot tell what this requires/, pack)
  assert_equal "cannot load such file -- no_such_gem\n", tool_output
end

test "patterns take no secrets" do
  write_project(SECRETS.merge("main.rb" => LIST_FILES, "config/app.yml" => "", "config/credentials.rb" => ""))
  File.symlink("../.env", "project/config/innocent.txt")
  summary = pack("--include={**/*,.*,.git/*}")
  [*SECRETS.keys, "config/innocent.txt"].each { assert summary[/Secrets left out.*/m].include?(_1), summary }
  assert_equal %w[config/app.yml config/credentials.rb main.rb], tool_output.split
end

test "a secret goes in only by its own name, with a warning" do
  write_project(SECRETS.merge("main.rb" => LIST_FILES))
  assert_equal "rvm: --include=.git matches only secrets, such as .git/config\n", try_packing("--include=.git").stderr
  assert_match(/config\/server\.pem looks secret/, pack("--include=config/server.pem"))
  assert_equal %w[config/server.pem main.rb], tool_output.split
end

test "the same sources give the same bytes, in another place and at another time" do
  files = { "main.rb" => "require 'optparse'; require_relative 'lib/a'", "lib/a.rb" => "", "data/b" => "b" }
  write_project(files)
  pack("--include=**/*", output: "tool")
  first = File.binread("project/tool")
  FileUtils.mkdir("elsewhere")
  Dir.chdir("elsewhere") do
    write_project(files.to_a.reverse.to_h.merge("tool" => "an earlier one"))
    File.utime(0, 0, "project/main.rb")
    pack("--include=**/*", output: "tool", env: { "LC_ALL" => "C", "TZ" => "Asia/Tokyo" })
    assert first == File.binread("project/tool")
  end
end

test "mistakes on the command line are explained" do
  write_project("main.rb" => "")
  {
    rvm("--compile=tool") => /needs a script/, rvm("--compile=tool", "-e", "1") => /needs a script/,
    rvm("--compile=tool", "none.rb") => /cannot read the script none\.rb/, try_packing("-n") => /#! line/,
    rvm("--include=data", "project/main.rb") => /only be used with --compile/,
    try_packing("--include=none/*") => /matches no file/, try_packing(output: "main.rb") => /it is the script/,
    try_packing(output: ".") => /it is not a file/, try_packing(output: "none/tool") => /no such folder/
  }.each do |result, message|
    assert_equal 1, result.status.exitstatus
    assert_match(message, result.stderr)
  end
  assert_equal %w[project project/main.rb], Dir.glob("**/*")
end
