# Starts the installed Ruby's own RubyGems, and points it at that Ruby's gems.

homes = RVM::Installation.gem_homes
updated_defaults = RVM::Gems.updated_defaults.map { |versions| versions.find(&:default?) }
RVM::Gems.leave_to_rubygems
Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem)
RVM::Features.require_hidden("rubygems")

# RubyGems looks for these under RbConfig's prefix, which is rvm's.
default_specifications = homes.map { |home| "#{home}/specifications/default" }.reject { Dir.glob("#{_1}/*").empty? }
Gem.singleton_class.prepend(Module.new do
  define_method(:default_specifications_dir) { default_specifications.first || super() }
end)

# Such a gem may fall back on Ruby code. If it does not, requiring the extension says what is wrong.
without_extensions = Module.new do
  def missing_extensions? = false
end
[Gem::Specification, Gem::StubSpecification].each { |type| type.prepend(without_extensions) }

Gem.use_paths(homes[0], homes)
RVM::Gems.active_packages.each { |package| Gem::Specification.find_by_name(package.name, package.version).activate }
# Reading the specification of a default gem takes time, and matters only if another version is installed.
updated_defaults.each do |package|
  Gem.register_default_spec(Gem::Specification.load(package.specification)) unless Gem.loaded_specs[package.name]
end
