# `gem`, `bundle` and mkmf do on rvm what they do on the installed Ruby, which runs this test.

require_relative "../../support/gems"

def on_cruby(*arguments) = Subprocess.run([RbConfig.ruby, *arguments], env: own_gems, timeout: 60)
def on_rvm(*arguments) = rvm(*arguments, env: own_gems)

# What a command prints and the files that it makes, which are removed. They have to be the same on both.
def same_outcome(*arguments, files: [])
  expected, actual = %i[on_cruby on_rvm].map do |engine|
    result = send(engine, *arguments)
    assert result.success?, result.stdout + result.stderr
    made = files.flat_map { |pattern| Dir.glob(pattern) }.select { |path| File.file?(path) }
    [result.stdout, made.to_h { |path| [path, File.binread(path)] }].tap { FileUtils.rm(made) }
  end
  assert_equal expected, actual
  actual
end

def bundled(gemfile, script)
  write_file("Gemfile", gemfile)
  FileUtils.rm_f("Gemfile.lock")
  on_rvm("-rbundler/setup", "-e", script).then { |result| result.stdout + result.stderr }
end

test "RbConfig and RubyGems describe the installed Ruby" do
  same_outcome("-e", "puts RbConfig::CONFIG.to_a, Gem.path, Gem.ruby_version, Gem::Specification.map(&:full_name).sort")
  same_outcome("-S", "gem", "env")
  assert_equal "#{File.realpath(RVM)}\n4.0\n", on_rvm("-e", "Gem.path; puts RbConfig.ruby, RUBY_VERSION[0, 3]").stdout
end

test "extconf.rb writes the same Makefile" do
  write_file("extconf.rb", %(series = RUBY_VERSION\nrequire "mkmf"\n$defs << "-DFOR=\#{series}"\ncreate_makefile("native")))
  write_file("native.c", "")
  assert_match(/-DFOR=#{RUBY_VERSION}/, same_outcome("extconf.rb", files: %w[Makefile])[1].fetch("Makefile"))
end

test "gem install writes the same files" do
  write_file("exe/tool", "#!/usr/bin/env ruby\n")
  write_file("tool.gemspec", <<~RUBY)
    Gem::Specification.new("tool", "1") do |spec|
      spec.summary = spec.author = RUBY_VERSION
      spec.bindir = "exe"
      spec.executables = ["tool"]
      spec.required_ruby_version = "= #{RUBY_VERSION}"
    end
  RUBY
  assert on_rvm("-S", "gem", "build", "tool.gemspec").success?
  _, files = same_outcome("-S", "gem", "install", "--local", "--no-document", "tool-1.gem", files: %w[own/**/*])
  assert_match(/\A#!#{Gem.ruby}$/, files.fetch("own/bin/tool"))
  assert_match(/summary = "#{RUBY_VERSION}"/, files.fetch("own/specifications/tool-1.gemspec"))
end

test "an extension that gem install builds on rvm serves both engines" do
  write_file("ext/extconf.rb", %(require "mkmf"\ncreate_makefile("answer")))
  write_file("ext/answer.c", <<~C)
    #include <ruby.h>
    void Init_answer(void) { rb_define_global_const("ANSWER", rb_ary_new_from_args(2, Qnil, INT2FIX(42))); }
  C
  write_file("answer.gemspec", <<~RUBY)
    Gem::Specification.new("answer", "1") do |spec|
      spec.summary = spec.author = "answer"
      spec.files = Dir["ext/*"]
      spec.extensions = ["ext/extconf.rb"]
    end
  RUBY
  [%w[build answer.gemspec], %w[install --local --no-document answer-1.gem]].each { on_rvm("-S", "gem", *_1) }
  assert_equal "[nil, 42]\n", same_outcome("-ranswer", "-e", "p ANSWER")[0]
end

test "Bundler resolves for the installed Ruby, and writes the same lockfile" do
  %w[older newer].each { |name| install_gem("own", name, "1") }
  write_file("app.gemspec", <<~RUBY)
    Gem::Specification.new("app", "1") do |spec|
      spec.summary = spec.author = "app"
      spec.add_dependency "newer" if RUBY_VERSION > "#{RUBY_VERSION}"
    end
  RUBY
  write_file("Gemfile", %(ruby "#{RUBY_VERSION}"\ngemspec\ngem "older" if RUBY_VERSION == "#{RUBY_VERSION}"\n))
  _, files = same_outcome("-S", "bundle", "install", "--local", "--jobs=1", files: %w[Gemfile.lock])
  assert_match(/older \(1\).*ruby #{RUBY_VERSION}p#{RUBY_PATCHLEVEL}/m, files.fetch("Gemfile.lock"))
end

test "Gem.ruby_version stays the installed Ruby's when a newer Bundler resets it" do
  script = "Gem.instance_variable_set(:@ruby_version, Gem::Version.new(RUBY_VERSION)); puts Gem.ruby_version"
  assert_equal "#{RUBY_VERSION}\n", on_rvm("-e", script).stdout
end

test "bundle exec stays on rvm" do
  write_file("Gemfile", "")
  write_file("fixed", "#!/usr/bin/ruby\nsystem('ruby -e \"p RVM, Bundler\"')", mode: 0o755)
  assert_equal "RVM\nBundler\n", on_rvm("-S", "bundle", "exec", "./fixed").stdout
  assert_equal "RVM\nBundler\n", on_rvm(Gem.bin_path("bundler", "bundle"), "exec", "./fixed").stdout
end

test "a built-in library stands in for the versions that behave as it does" do
  install_gem("own", "date", "3.4.1")
  install_gem("own", "json", "2.18.1")
  script = "require 'date'; require 'json'; puts Date::VERSION, JSON::VERSION, [Date.new(2001, 2, 3)].to_json"
  assert_equal %(3.4.1\n2.18.1\n["2001-02-03"]\n), bundled("gem 'date', '3.4.1'\ngem 'json', '2.18.1'", script)
end

test "the installed json is its own extension, also for -r below bundle exec" do
  write_file("Gemfile", "gem 'json'")
  same_outcome("-S", "bundle", "exec", "ruby", "-rjson", "-e", "puts JSON::VERSION, JSON.pretty_generate([[], {}])")
end

test "any other version, and a checkout, load their own files" do
  install_gem("own", "json", "1.8.0")
  install_gem("own", "date", "9.0")
  assert_equal "json 1.8.0\ndate 9.0\n", bundled("gem 'json', '1.8.0'\ngem 'date', '9.0'", "require 'json'; require 'date'")
  assert_equal "json 1.8.0\n", on_rvm("-e", "gem 'json', '< 2'; require 'json'").stdout
  assert_equal "2.18\n", on_rvm("-e", "gem 'json', '>= 1'; require 'json'; puts JSON::VERSION[0, 4]").stdout

  write_file("fork/json.gemspec", "Gem::Specification.new('json', '2.18.0') { _1.summary = _1.author = 'fork' }")
  write_file("fork/lib/json.rb", "puts :fork")
  assert_equal "fork\n", bundled("gem 'json', path: 'fork'", "require 'json'")
  write_file("fork/lib/json/ext/parser.so", "")
  assert_equal "fork\n", on_rvm("-Ifork/lib", "-e", "require 'json'").stdout
end

test "Bootsnap is set up without its caches" do
  write_file("lib/bootsnap.rb", <<~RUBY)
    module Bootsnap
      LoadPathCache, CompileCache = Array.new(2) { Module.new { def self.setup(folder:) = RubyVM::InstructionSequence } }
    end
  RUBY
  script = "p Bootsnap::LoadPathCache.setup(folder: 'tmp'), Bootsnap::CompileCache.setup(folder: 'tmp')"
  assert_equal "nil\nnil\n", on_rvm("-Ilib", "-rbootsnap", "-e", script).stdout
end

test "the templates of a new Rails application name the installed Ruby" do
  write_file("lib/rails/generators/app_base.rb", <<~RUBY)
    module Rails
      module Generators
        class AppBase
          def render(template) = ERB.new(template).result(instance_eval("binding"))
        end
      end
    end
  RUBY
  script = "puts Class.new(Rails::Generators::AppBase).new.render('<%= RUBY_VERSION %> <%= RUBY_ENGINE_VERSION %>')"
  assert_equal "#{RUBY_VERSION} #{RUBY_VERSION}\n", same_outcome("-Ilib", "-rerb", "-rrails/generators/app_base", "-e", script)[0]
end

test "while a dependency is unresolved, an active gem's files come first, and one added later is found" do
  %w[1 2].each { |version| install_gem("own", "either", version) }
  install_gem("own", "active", "1", needs: { "either" => ">= 1" }, requires: [])
  %w[active-1 either-2].each { |folder| write_file("own/gems/#{folder}/lib/shared/part.rb", "puts '#{folder}'") }
  printed, = same_outcome("-e", <<~RUBY, files: ["own/gems/active-1/lib/added.rb"])
    gem "active", "1"
    require "shared/part"
    File.write("own/gems/active-1/lib/added.rb", "puts :added")
    require "added"
    p Gem::Specification.unresolved_deps.keys
    require "either"
  RUBY
  assert_equal %(active-1\nadded\n["either"]\neither 2\n), printed
end
