# For the tests that need installed gems.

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

# The library is that of the Ruby that runs the test, and new gems go in the test's folder.
def own_gems
  { "GEM_HOME" => File.expand_path("own"), "HOME" => Dir.pwd, "RVM_RUBY_HOME" => RbConfig::CONFIG["prefix"] }
end
