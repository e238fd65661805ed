# Finding the library and gems of an installed Ruby.

def install_gem(home, name, version)
  write_file("#{home}/specifications/#{name}-#{version}.gemspec", "# stub: #{name} #{version} ruby lib\n")
  write_file("#{home}/gems/#{name}-#{version}/lib/#{name}.rb", "puts '#{name} #{version}'")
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
