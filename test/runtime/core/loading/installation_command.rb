# Finding the library and gems of an installed Ruby.

def install_gem(home, name, version, needs: {}, requires: needs.keys)
  dependencies = needs.map { |other, rule| "  s.add_runtime_dependency(%q<#{other}>.freeze, [\"#{rule}\".freeze])\n" }
  write_file("#{home}/specifications/#{name}-#{version}.gemspec", <<~RUBY)
    # -*- encoding: utf-8 -*-
    # stub: #{name} #{version} ruby lib
    Gem::Specification.new do |s|
      s.name = "#{name}"
      s.version = "#{version}"
    #{dependencies.join}end
  RUBY
  write_file("#{home}/gems/#{name}-#{version}/lib/#{name}.rb", "#{requires}.each { require _1 }; puts '#{name} #{version}'")
end

# What the script prints with the gems in "own", which has to be what it prints on the Ruby that runs this test.
def chosen(script)
  env = { "GEM_HOME" => File.expand_path("own"), "RVM_RUBY_HOME" => RbConfig::CONFIG["prefix"] }
  script = "begin; #{script}; rescue LoadError => e; p e.class; end"
  rvm(script: script, env: env).stdout.tap { |text| assert_equal IO.popen([env, RbConfig.ruby, "script.rb"], &:read), text }
end

def installed(script, *options, **env)
  write_file("prefix/lib/ruby/4.0.0/standard.rb", "puts :standard")
  rvm(*options, script: script, env: { "RVM_RUBY_HOME" => "prefix", **env.transform_keys(&:to_s) })
end

test "the library and the newest version of a gem are found" do
  %w[1.9 1.10].each { |version| install_gem("prefix/lib/ruby/gems/4.0.0", "tool", version) }
  install_gem("own", "other", "2")
  assert_equal "standard\ntool 1.10\nother 2\n",
               installed("%w[standard tool other].each { require _1 }", GEM_HOME: "own").stdout
  assert_match(/cannot load such file -- tool \(LoadError\)/, installed("require 'tool'", "--disable-gems").stderr)
end

test "GEM_PATH replaces the usual folders, unless it ends with a colon" do
  install_gem("prefix/lib/ruby/gems/4.0.0", "tool", "2")
  install_gem("own", "tool", "1")
  assert_equal "tool 1\n", installed("require 'tool'", GEM_HOME: "own", GEM_PATH: "own").stdout
  assert_equal "tool 2\n", installed("require 'tool'", GEM_HOME: "own", GEM_PATH: "own:").stdout
end

test "the ruby on PATH is the default" do
  write_file("prefix/bin/ruby", "", mode: 0o755)
  assert_equal "standard\n",
               installed("require 'standard'", RVM_RUBY_HOME: nil, PATH: File.expand_path("prefix/bin")).stdout
end

test "a LoadError says what is lacking" do
  write_file("prefix/lib/ruby/4.0.0/x86_64-linux/native.so", "")
  assert_match(/native \(it is a C extension/, installed("require 'native'").stderr)
  assert_match(/no Ruby library is installed/, installed("require 'standard'", RVM_RUBY_HOME: "nowhere").stderr)
end

test "a gem's dependencies decide which versions are loaded" do
  %w[1.0 1.4 2.0].each { |version| install_gem("own", "base", version) }
  install_gem("own", "exact", "1", needs: { "base" => "= 1.0" })
  install_gem("own", "loose", "1", needs: { "base" => "~> 1.0" })
  install_gem("own", "quiet", "1", needs: { "base" => "< 2" }, requires: [])
  install_gem("own", "greedy", "1", needs: { "base" => ">= 3" })
  assert_equal "base 1.0\nexact 1\nloose 1\n", chosen("require 'exact'; require 'loose'")
  assert_equal "base 1.4\nloose 1\n", chosen("require 'loose'")
  assert_equal "quiet 1\nbase 1.4\n", chosen("require 'quiet'; require 'base'")
  assert_equal "base 2.0\nGem::ConflictError\n", chosen("require 'base'; require 'exact'")
  assert_match(/Gem::MissingSpec/, chosen("require 'greedy'"))
end

test "a release comes before its pre-releases" do
  %w[2.0.0.rc1 2.0.0 1.0].each { |version| install_gem("own", "tool", version) }
  assert_equal "tool 2.0.0\n", chosen("require 'tool'")
  assert_equal "tool 2.0.0\n", chosen("gem 'tool'; require 'tool'")
end

test "a newer version of a default gem replaces it, and an older one does not" do
  install_gem("own", "shellwords", "99.0")
  install_gem("own", "tsort", "0.0.1")
  assert_equal "shellwords 99.0\nTSort\n", chosen("require 'find'; require 'shellwords'; require 'tsort'; p TSort")
  assert_equal "shellwords 99.0\n", chosen("Gem.path; require 'shellwords'")
end

test "a plain choice does not start RubyGems" do
  %w[1.0 2.0].each { |version| install_gem("prefix/lib/ruby/gems/4.0.0", "base", version) }
  install_gem("prefix/lib/ruby/gems/4.0.0", "tool", "1", needs: { "base" => "~> 1.0" })
  assert_equal "base 1.0\ntool 1\n", installed("require 'tool'").stdout
end
