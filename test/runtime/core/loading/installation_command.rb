# Finding the library and gems of an installed Ruby.

require_relative "../../../support/gems"

# What the script prints with the gems in "own", which has to be what it prints on the Ruby that runs this test.
def chosen(script)
  env = own_gems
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

# A version manager, whose `ruby` and `tool` on PATH are not those of the Ruby that it chooses.
def behind_shims(shim, *arguments)
  write_file("versions/4.0/lib/ruby/4.0.0/standard.rb", "puts :managed")
  write_file("versions/4.0/bin/tool", "require 'standard'")
  FileUtils.cp(File.realpath(RbConfig.ruby), "versions/4.0/bin/ruby")
  write_file("bin/manager", "#!/bin/sh\n#{shim}\n", mode: 0o755)
  FileUtils.mkdir_p("shims")
  %w[ruby tool].each { |name| FileUtils.ln_sf("../bin/manager", "shims/#{name}") }
  rvm(*arguments, env: { "RVM_RUBY_HOME" => nil, "PATH" => "#{File.expand_path("shims")}:/usr/bin:/bin" })
end

test "the Ruby behind a version manager's shim is found, with its commands" do
  shim = %(exec "#{Dir.pwd}/versions/4.0/bin/${0##*/}" "$@")
  assert_equal "managed\nnil\n", behind_shims(shim, "-rstandard", "-e", "p $?").stdout
  assert_equal "managed\n", behind_shims(shim, "-S", "tool").stdout
  assert_equal "managed\n", behind_shims(shim, "--exec", "ruby", "-rstandard", "-e", "").stdout
end

test "a shim that fails is reported, and no other Ruby is taken" do
  [%w[-rtempfile -e1], %w[-S tool]].each do |arguments|
    result = behind_shims("echo 'version 3.9 is not installed' >&2; exit 1", *arguments)
    assert_match(%r{shims/ruby did not start a Ruby: version 3.9 is not installed}, result.stderr)
  end
end

test "a ruby on PATH that is rvm is passed over" do
  assert_equal "Tempfile\n", behind_shims(%(exec "#{RVM}" "$@"), "-rtempfile", "-e", "p Tempfile").stdout
end

test "a LoadError says what is lacking" do
  assert_match(/no Ruby library is installed/, installed("require 'standard'", RVM_RUBY_HOME: nil, PATH: "").stderr)
  assert_match(/RVM_RUBY_HOME is nowhere, which does not exist/, installed("Gem", RVM_RUBY_HOME: "nowhere").stderr)
  assert_match(/RVM_RUBY_HOME is \., which has no library/, installed("require 'standard'", RVM_RUBY_HOME: ".").stderr)
  assert_equal "1\n", installed("p 1", RVM_RUBY_HOME: "nowhere").stdout
end

test "Prism's extension, which CRuby does not install, comes from the gem" do
  assert_match(/`gem install prism`/, installed("require 'prism/prism'").stderr)
  install_gem("prefix/lib/ruby/gems/4.0.0", "prism", "1.8.1")
  write_file("prefix/lib/ruby/gems/4.0.0/gems/prism-1.8.1/lib/prism/prism.rb", "puts :extension")
  assert_equal "extension\n", installed("require 'prism/prism'").stdout
end

# The file that `require` takes for an extension. These are not real, so the error names it.
def extension_for(feature)
  write_file("old/lib/ruby/3.1.0/standard.rb", "")
  installed("require '#{feature}'", "-Iold/lib/gem", RVM_RUBY_HOME: "old").stderr[%r{/old/lib/(\S+\.so)}, 1]
end

def platform = "#{RbConfig::CONFIG["host_cpu"]}-linux"

test "the platform is named as the installed Ruby names it" do
  assert_equal platform, rvm("-e", "print RUBY_PLATFORM").stdout
end

test "extensions are looked for in the folders for compiled files" do
  files = %W[ruby/3.1.0/#{platform}/a.so ruby/site_ruby/3.1.0/#{platform}/b.so
             #{platform}-gnu/ruby/vendor_ruby/3.1.0/c.so ruby/gems/3.1.0/extensions/#{platform}/3.1.0/tool-1/d.so]
  files.each { |file| write_file("old/lib/#{file}", "") }
  write_file("old/lib/ruby/gems/3.1.0/specifications/tool-1.gemspec", "# stub: tool 1 ruby lib\n# stub: extconf.rb\n")
  assert_equal(files, %w[a b.so c d].map { |feature| extension_for(feature) })
end

test "a precompiled gem gives the extension for the installed Ruby" do
  %w[both/3.1 both/4.0 older/3.1].each { |folder| write_file("old/lib/gem/#{folder}/native.so", "") }
  assert_equal "gem/both/3.1/native.so", extension_for("both/4.0/native")
  assert_equal "gem/older/3.1/native.so", extension_for("#{Dir.pwd}/old/lib/gem/older/4.0/native")
  assert_equal "gem/older/3.1/native.so", extension_for("older/native")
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
