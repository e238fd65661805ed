# The library and the gems of a packed executable.

require_relative "../../support/packing"

def gem_file(name, path, text) = write_file("own/gems/#{name}/#{path}", text)

test "the standard library is there, with what it loads late" do
  write_project("main.rb" => <<~RUBY)
    %w[optparse yaml json time tempfile].each { require _1 }
    puts YAML.load("a: [1]").to_json, OptionParser.new { _1.on("-v") }.parse(%w[-v x]), Time.iso8601("2020-01-02T03:04:05Z").to_i
    puts Gem::Version.new("1.10") > Gem::Version.new("1.9"), Gem.path, RbConfig::CONFIG["rubylibdir"][%r{\\A/[^/]*}]
  RUBY
  pack
  assert_equal %({"a":[1]}\nx\n1577934245\ntrue\n/rvm-packed/gems\n/rvm-packed\n), tool_output(env: { "GEM_HOME" => "/tmp" })
end

test "a gem comes with its dependencies, its data and its late files, and its licence is shown" do
  install_gem("own", "outer", "1.0", needs: { "inner" => "< 2" })
  %w[1.5 2.0].each { install_gem("own", "inner", _1) }
  specification = "own/specifications/outer-1.0.gemspec"
  File.write(specification, File.read(specification).sub(/^end/, %(  s.licenses = ["MIT"]\nend)))
  gem_file("outer-1.0", "lib/outer/late.rb", 'puts File.read(File.expand_path("../../data/text", __dir__))')
  gem_file("outer-1.0", "data/text", "from data")
  gem_file("outer-1.0", "test/outer_test.rb", "")
  write_project("main.rb" => <<~RUBY)
    require "inner"
    require "outer"
    require ARGV[0]
    gem "outer", "~> 1.0"
    puts Dir.children(Gem.loaded_specs["outer"].full_gem_path)
  RUBY
  assert_match(/Gems +inner 1\.5 +licence not stated\n +outer 1\.0 +MIT$/, pack(env: own_gems))
  assert_equal "inner 1.5\nouter 1.0\nfrom data\ndata\nlib\n", tool_output("outer/late")
end

test "`gem` chooses a version, and is an error if none fits" do
  %w[1.0 2.0].each { install_gem("own", "pick", _1) }
  write_project("main.rb" => "\ngem 'pick', '> 2'")
  assert_equal "rvm: main.rb:2: the gem pick > 2 is not installed\n", try_packing(env: own_gems).stderr
  write_project("main.rb" => "gem 'pick', '< 2'; require 'pick'")
  pack(env: own_gems)
  assert_equal "pick 1.0\n", tool_output
end

test "a gem's adapter brings its own gem only if the program mentions it" do
  %w[hub red_driver blue_driver].each { install_gem("own", _1, "1.0") }
  gem_file("hub-1.0", "lib/hub.rb", 'def connect(kind) = require("hub/#{kind}")')
  %w[red blue].each { gem_file("hub-1.0", "lib/hub/#{_1}.rb", "require '#{_1}_driver'") }
  write_project("main.rb" => "require 'hub'; connect(:red)")
  assert_match(/Gems left out +blue_driver$/, pack(env: own_gems))
  assert_equal "red_driver 1.0\n", tool_output
end

test "what a gem is sure to require has to be there" do
  install_gem("own", "needy", "1.0")
  gem_file("needy-1.0", "lib/needy.rb", "def late = require('absent_too')\nrequire 'absent'")
  write_project("main.rb" => "require 'needy'")
  assert_match(%r{\Arvm: \S+/needy-1\.0/lib/needy\.rb:2: cannot find absent\n\z}, try_packing(env: own_gems).stderr)
end

test "a Gemfile decides the gems, and stays out itself" do
  %w[1.0 2.0].each { install_gem("own", "locked", _1) }
  %w[quiet checker outsider].each { install_gem("own", _1, "1.0") }
  write_project(
    "Gemfile" => "gem 'locked', '1.0'\ngem 'quiet', require: false\ngem 'checker', group: :test\ngem 'near', path: 'near'",
    "near/near.gemspec" => 'Gem::Specification.new("near", "0.1") { |s| s.summary = s.author = "x" }',
    "near/lib/near.rb" => "puts 'near'", "near/notes.txt" => "",
    "main.rb" => "require 'bundler/setup'\nBundler.require\nrequire ARGV[0]\nputs Bundler.root\n#{LIST_FILES}"
  )
  assert_equal %w[locked near quiet], pack(env: own_gems).scan(/ (\w+) \d\.\d +licence not/).flatten
  refute File.exist?("project/Gemfile.lock")

  write_project("main.rb" => "require 'outsider'")
  assert_equal "rvm: main.rb:1: cannot find outsider among the gems of Gemfile\n", try_packing(env: own_gems).stderr
  write_project("Gemfile" => "gem 'not_installed'")
  assert_match(/\Arvm: Gemfile: .*not_installed/, try_packing(env: own_gems).stderr)
  assert_equal "locked 1.0\nnear\nquiet 1.0\n/rvm-packed/app\nmain.rb\nnear/lib/near.rb\n", tool_output("quiet")
end

test "a gem's command can be packed" do
  install_gem("own", "greeter", "1.0")
  specification = "own/specifications/greeter-1.0.gemspec"
  File.write(specification, File.read(specification).sub(/^end/, %(  s.executables = ["greet"]\nend)))
  gem_file("greeter-1.0", "bin/greet", "require 'greeter'; p ARGV")
  write_project("main.rb" => "require 'rubygems'\nload Gem.activate_bin_path('greeter', 'greet', '>= 0.a')")
  pack(env: own_gems)
  assert_equal %(greeter 1.0\n["x"]\n), tool_output("x")
end
