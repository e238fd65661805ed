# Where a packed executable finds its library and gems: in itself, whatever is installed and whatever ENV says.
#
# The packer has chosen one version of each gem, so all are on $LOAD_PATH from the start, as they are under Bundler.

module RVM
  module Packed
    # They would lead RubyGems out of the executable.
    FOREIGN_VARIABLES = %w[BUNDLER_SETUP RUBYGEMS_GEMDEPS GEM_HOME GEM_PATH].freeze

    class << self
      # packer/packer.rb makes the manifest.
      def start(manifest)
        @manifest = Marshal.load(manifest)
        $LOAD_PATH.concat(@manifest[:load_path])
        @manifest[:versions].each { |name, version| BuiltinGems.ask_for(name, version) }
        skip_bundlers_setup if @manifest[:bundle]
        @manifest[:libraries].each { |name| Primitive.main_object.__send__(:require, name) }
      end

      def installation = @manifest[:installation]
      def working_folder = @manifest[:working_folder]

      # The block loads RubyGems.
      def start_rubygems
        hidden = FOREIGN_VARIABLES.to_h { |name| [name, ENV.delete(name)] }
        yield
        keep_rubygems_at(Installation.gem_homes[0])
        @manifest[:gems].each { |name, folder| mark_activated(name, folder) }
      ensure
        ENV.update(hidden)
      end

      # The executable has neither the Gemfile nor the lockfile, which may hold passwords.
      def answer_for_bundler
        return unless @manifest[:bundle]

        root, dependencies = @manifest[:bundle]
        Bundler.singleton_class.prepend(Module.new do
          define_method(:root) { Pathname.new(root) }
          define_method(:setup) { |*| nil }
          define_method(:require) { |*groups| Packed.require_groups(dependencies, groups) }
        end)
      end

      def require_groups(dependencies, groups)
        wanted = groups.empty? ? [:default] : groups.flatten.map(&:to_sym)
        dependencies.each do |own_groups, features|
          features.each { |name| Primitive.main_object.__send__(:require, name) } if own_groups.intersect?(wanted)
        end
      end

      private

      def keep_rubygems_at(home)
        Gem.singleton_class.prepend(Module.new do
          define_method(:default_specifications_dir) { "#{home}/specifications/default" }
          define_method(:paths) { @paths ||= Gem::PathSupport.new("GEM_HOME" => home, "GEM_PATH" => home) }
        end)
        Gem.clear_paths
      end

      def skip_bundlers_setup
        LoadLists.features << "bundler/setup.rb"
        Object.autoload(:Bundler, "bundler")
      end

      def mark_activated(name, folder)
        specification = Gem::Specification.stubs_for(name).reject(&:default_gem?)[0].to_spec
        specification.full_gem_path = folder
        specification.activated = true
        Gem.loaded_specs[name] = specification
      end
    end
  end
end
