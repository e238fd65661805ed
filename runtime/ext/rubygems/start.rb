# Starts the installed Ruby's own RubyGems, which is to see and do just what it would on that Ruby.

RVM::Gems.leave_to_rubygems
Kernel.remove_method(:gem) if Kernel.private_method_defined?(:gem)
load_rubygems = -> { RVM::Features.require_hidden("rubygems") }
defined?(RVM::Packed) ? RVM::Packed.start_rubygems(&load_rubygems) : load_rubygems.call

RVM::Identity.lend_to(Gem, Gem::Specification)
Gem.remove_instance_variable(:@ruby_version) if Gem.instance_variable_defined?(:@ruby_version)

# Bundler 2.4 and later overwrite what RubyGems remembers with the top level's RUBY_VERSION, which is rvm's.
installed_version = Gem.ruby_version
Gem.singleton_class.prepend(Module.new { define_method(:ruby_version) { installed_version } })

# It goes into the first line of the commands that gems install, which both engines use.
ruby = File.join(RbConfig::CONFIG["bindir"], RbConfig::CONFIG["ruby_install_name"])
Gem.instance_variable_set(:@ruby, ruby.match?(/\s/) ? %("#{ruby}") : ruby)

RVM::Gems.active_packages.each { |package| Gem::Specification.find_by_name(package.name, package.version).activate }

# While any dependency is unresolved, each `require` asks whether some active gem has the file, and RubyGems tries them
# all on disk. Few have a file or folder of the right name at their top. A file that is added later is still found, on
# $LOAD_PATH.
Gem::Specification.singleton_class.prepend(Module.new do
  top_of = ->(path) { path.b[%r{\A/?[^/.]*}] }
  top_names = Hash.new do |known, spec|
    known[spec] = spec.full_require_paths.flat_map { Dir.glob("*", base: _1) }.to_h { [top_of.call(_1), true] }
  end.compare_by_identity

  define_method(:find_active_stub_by_path) do |path|
    top = top_of.call(path.to_s)
    next super(path) if top.empty?

    Gem.loaded_specs.values.find { |spec| top_names[spec].key?(top) && spec.contains_requirable_file?(path) }
  end
end)

Gem::Dependency.prepend(Module.new do
  def to_specs
    specs = super
    RVM::BuiltinGems.ask_for(name, specs.map(&:version).max) if RVM::BuiltinGems.excluded?(name, requirement)
    specs
  end
end)
