# Starts the installed Ruby's own RubyGems, which is to see and do just what it would on that Ruby.

RVM::Gems.leave_to_rubygems
Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem)
RVM::Features.require_hidden("rubygems")

RVM::Identity.lend_to(Gem, Gem::Specification)
Gem.remove_instance_variable(:@ruby_version) if Gem.instance_variable_defined?(:@ruby_version)

# It goes into the first line of the commands that gems install, which both engines use.
ruby = File.join(RbConfig::CONFIG["bindir"], RbConfig::CONFIG["ruby_install_name"])
Gem.instance_variable_set(:@ruby, ruby.match?(/\s/) ? %("#{ruby}") : ruby)

RVM::Gems.active_packages.each { |package| Gem::Specification.find_by_name(package.name, package.version).activate }

Gem::Dependency.prepend(Module.new do
  def to_specs
    specs = super
    RVM::BuiltinGems.ask_for(name, specs.map(&:version).max) if RVM::BuiltinGems.excluded?(name, requirement)
    specs
  end
end)
