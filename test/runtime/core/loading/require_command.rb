# require, load and autoload.

test "a feature runs once under any spelling" do
  write_file("lib/once.rb", "print :ran, ' '")
  File.symlink("lib", "link")
  script = "p [require('once'), require('./link/once.rb'), require_relative('lib/../lib/once'), load('lib/once.rb')]"
  assert_equal "ran ran [true, false, false, true]\n", rvm("-Ilib", script: script).stdout
end

test "a feature that fails can be required again" do
  write_file("flaky.rb", "raise 'no' if ($tries += 1) == 1")
  assert_equal "true\n", rvm("-I.", script: "$tries = 0\nrequire 'flaky' rescue nil\np require('flaky')").stdout
end

test "a missing feature is named" do
  assert_equal "absent\n", rvm(script: "begin; require 'absent'; rescue LoadError => e; puts e.path; end").stdout
end

test "autoload runs at first use, and other threads wait for it" do
  write_file("lazy.rb", "class Lazy; sleep 0.05; VALUE = 1; end")
  script = "autoload :Lazy, './lazy'\n" \
           "p autoload?(:Lazy), Array.new(2) { Thread.new { Lazy::VALUE } }.map(&:value), autoload?(:Lazy)"
  assert_equal "\"./lazy\"\n[1, 1]\nnil\n", rvm(script: script).stdout
end

test "load can wrap a file in a module" do
  write_file("wrapped.rb", "INSIDE = 1")
  assert_equal "[1, nil]\n", rvm(script: "load 'wrapped.rb', (m = Module.new)\np [m::INSIDE, defined?(INSIDE)]").stdout
end

test "threads that require at once each load their files exactly once" do
  assert_equal "[1]\n", rvm(script: <<~'RUBY').stdout
    $loads = Hash.new(0)
    $LOADED_FEATURES.concat(Array.new(20_000) { "filler#{it}.rb" })
    workers = Array.new(4) do |worker|
      Thread.new do
        40.times do |round|
          File.write(path = File.expand_path("part#{worker}_#{round}.rb"), "$loads[__FILE__] += 1")
          $LOADED_FEATURES.shift if worker == 0
          2.times do
            require path
            Thread.pass
          end
        end
      end
    end
    workers.each(&:join)
    p $loads.values.uniq
  RUBY
end

test "a file loaded from the current folder is named by its full path" do
  write_file("named.rb", "puts __FILE__")
  assert_equal "#{File.realpath("named.rb")}\n", rvm(script: "load './named.rb'").stdout
end

test "the top level includes into Object from within a method" do
  script = "module Extra; end; def mix = include(Extra); class Other; TOPLEVEL_BINDING.receiver.send(:mix); end"
  assert_equal "true\n", rvm(script: "#{script}; p Object.include?(Extra)").stdout
end

test "a file that appears, earlier on the load path too, is seen at once" do
  write_file("late/shadowed.rb", "print :late")
  write_file("early/other.rb", "")
  script = "p(begin; require 'fresh'; rescue LoadError; end)\nrequire 'other'\n" \
           "%w[fresh shadowed].each { File.write(\"early/\#{_1}.rb\", 'p :early'); require _1 }"
  assert_equal "nil\n:early\n:early\n", rvm("-Iearly", "-Ilate", script: script).stdout
end

test "an autoload is pending until its file is loaded, whatever else has that name" do
  write_file("lib/one/part.rb", "")
  write_file("lib/two/part.rb", "")
  script = "autoload :Part, 'two/part'\np autoload?(:Part)\nrequire 'one/part'\np autoload?(:Part)\n" \
           "require 'two/part'\np autoload?(:Part)"
  assert_equal "\"two/part\"\n\"two/part\"\nnil\n", rvm("-Ilib", script: script).stdout
end

test "a Prism that lacks its extension leaves no module behind" do
  write_file("lib/prism.rb", "module Prism; end\nrequire 'prism/prism'")
  assert_equal "nil\n", rvm("-Ilib", script: "begin; require 'prism'; rescue LoadError; p defined?(Prism); end").stdout
end
