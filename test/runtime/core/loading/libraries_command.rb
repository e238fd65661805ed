# The library of the Ruby on PATH, running on rvm.

def output_of(script, *options)
  result = rvm("-w", *options, script: script)
  assert_equal "", result.stderr
  result.stdout
end

test "every borrowed library loads without a warning" do
  libraries = %w[optparse time fileutils tempfile tmpdir find csv erb logger open3 shellwords securerandom timeout uri
                 ostruct delegate forwardable singleton tsort benchmark English base64 monitor]
  assert_equal "", output_of("", *libraries.map { |name| "-r#{name}" })
end

test "libraries that were written for an older Ruby work" do
  assert_equal "[2, false]\n2\n/a+/i\n", output_of(<<~RUBY, "-rdelegate", "-rforwardable", "-roptparse")
    p [SimpleDelegator.new([1, 2]).size, Object.method_defined?(:=~)]
    p Struct.new(:list) { extend Forwardable; def_delegator :list, :size, :count }.new([1, 2]).count
    OptionParser.new { |parser| parser.on("-p PATTERN", Regexp) { p _1 } }.parse(%w[-p /a+/i])
  RUBY
end

test "Minitest and test-unit show the line of a failure" do
  write_file("mini.rb", %(require "minitest/autorun"\nclass Mini < Minitest::Test\n  def test_a = assert_nil(1)\nend))
  assert_match(/^Mini#test_a \[mini.rb:3\]/, rvm("mini.rb").stdout)
  write_file("unit.rb", %(require "test/unit"\nclass Unit < Test::Unit::TestCase\n  def test_a = assert_nil(1)\nend))
  assert_match(/=> 3: +def test_a/, rvm("unit.rb").stdout)
end

test "power_assert finds the RubyVM that it takes for granted, and nothing else does" do
  write_file("lib/power_assert/context.rb", <<~RUBY)
    require "power_assert/enable_tracepoint_events"
    module PowerAssert
      def self.valid?(code)
        RubyVM::InstructionSequence.compile(code).eval.nil?
      rescue SyntaxError
        false
      end
    end
  RUBY
  script = "p ['exit', 'if x'].map { PowerAssert.valid?(_1) }, defined?(RubyVM)"
  assert_equal "[true, false]\nnil\n", output_of(script, "-Ilib", "-rpower_assert/context")
end

test "RubyGems starts when Gem is used, and not before" do
  assert_equal "false\ntrue\ntrue\n", output_of(<<~RUBY)
    require "rubygems"
    started = -> { $LOADED_FEATURES.any?(%r{rubygems/version}) }
    p started.call, Gem::Version.new("1.10") > Gem::Version.new("1.9"), started.call
  RUBY
  assert_equal "true\n", output_of('require "rubygems/requirement"; p Gem::Requirement.new(">1").prerelease? == false')
  assert_match(/Gem::MissingSpecError/, rvm(script: 'gem "no-such-gem"').stderr)
end

test "a stub of File does not disturb require" do
  write_file("part.rb", "puts :loaded")
  assert_equal "loaded\n", output_of(<<~RUBY)
    File.singleton_class.prepend(Module.new { def expand_path(*) = raise("stub") })
    require "./part"
  RUBY
end

test "an autoload of a core class changes nothing" do
  assert_equal "a\n", output_of('autoload :Pathname, "pathname"; puts Pathname.new("a")')
end

test "drb finds an object without a warning" do
  result = rvm("-W:deprecated", "-rdrb", "-e", "ids = DRb::DRbIdConv.new; p ids.to_obj(ids.to_id(ARGV)).equal?(ARGV)")
  assert_equal ["true\n", ""], [result.stdout, result.stderr]
end
