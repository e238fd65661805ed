# The gems that go in, one version of each. With a Gemfile they are the bundle's. Without, RubyGems's rule holds: the
# newest installed version that meets every requirement.

module RVM
  module Packer
    class GemSet
      CHOOSE_AGAIN = Object.new.freeze

      attr_reader :bundle

      # `requirements` are by name, and outlast the set.
      def initialize(bundle, requirements)
        @bundle = bundle
        @requirements = requirements
        @chosen = {}
        @versions = {}
        @providers = {}
        bundle&.specifications&.each { add(_1) }
      end

      def packages = @chosen.values.compact
      def folders = @folders ||= packages.flat_map(&:folders)
      def package_of(path) = packages.find { _1.holds?(path) }

      # For BuiltinGems: nil stands for a checkout.
      def versions_for_builtins = @versions.slice(*BuiltinGems::LIBRARIES.keys).sort

      def builtin_serves?(feature)
        library = BuiltinGems.library_of(feature)
        return true unless library && @versions.key?(library.name)

        !@versions[library.name].nil? && library.covers?(@versions[library.name])
      end

      # As Kernel#gem. False if no version will do.
      def activate(name, requirements)
        return false unless Installation.prefix

        requirement = Gem::Requirement.create(requirements)
        found = choose(name, requirement) or return false
        @versions[name] = found.version.to_s if BuiltinGems.excluded?(name, requirement)
        true
      rescue Gem::Requirement::BadRequirementError
        false
      end

      # The specification of the gem that has this feature, among those not yet chosen.
      def provider_of(feature)
        return unless Installation.prefix

        @providers[feature] ||= candidates.select { !_1.default_gem? && _1.contains_requirable_file?(feature) }
        @providers[feature].find { !@chosen.key?(_1.name) }
      end

      def provide(feature)
        name = provider_of(feature)&.name or return
        fitting = versions_of(name).find { _1.contains_requirable_file?(feature) }
        add(fitting) if fitting
      end

      # A gem that has been installed over a part of the standard library takes its place.
      def update_default(feature)
        return if @bundle && feature != "bundler"

        name = default_gem_with(feature) or return
        return if @chosen.key?(name)

        versions = @bundle ? Gem::Specification.find_all_by_name(name, Bundler::VERSION) : versions_of(name)
        add(versions[0]) if versions[0] && !versions[0].default_gem?
      end

      # For a file that is known by its path alone.
      def adopt_owner_of(path)
        return unless Installation.prefix && path.match?(%r{/(gems|extensions)/})

        @by_folder ||= candidates.reject(&:default_gem?).reverse.flat_map do |each|
          [each.full_gem_path, each.extension_dir].compact.map { [Packer.real(_1), each] }
        end.to_h
        folder = path
        folder = File.dirname(folder) until folder == "/" || @by_folder.key?(folder)
        add(@by_folder[folder]) if @by_folder.key?(folder) && !@chosen.key?(@by_folder[folder].name)
      end

      # For a file in the vendor's folder, which may belong to a gem that has no folder of its own.
      def adopt_named(feature)
        @homeless ||= candidates.reject { _1.default_gem? || File.directory?(_1.full_gem_path) }
        found = @homeless.find { |each| plain(each.name) == plain(feature) }
        add(found) if found && !@chosen.key?(found.name)
      end

      def add_to(contents, with_defaults:)
        packages.each { |package| package.add_to(contents) }
        return unless with_defaults && Installation.prefix

        folder = Gem.default_specifications_dir
        Dir.glob("*.gemspec", base: folder).each do |name|
          contents.add_file("#{GEM_HOME}/specifications/default/#{name}", "#{folder}/#{name}")
        end
      end

      private

      def plain(name) = name.downcase.delete_suffix("-ruby").delete_suffix(".rb").tr("-/", "__")

      # The newest first.
      def candidates
        @candidates ||= @bundle ? @bundle.specifications | @bundle.other_specifications : installed
      end

      def installed
        usable = Gem::Specification.to_a.select { Gem::Platform.match_spec?(_1) }
        usable.group_by(&:name).sort.flat_map { |_, versions| versions.uniq(&:version).sort_by(&:version).reverse }
      end

      def versions_of(name)
        candidates.select { |each| each.name == name && @requirements[name].all? { _1.satisfied_by?(each.version) } }
      end

      def default_gem_with(feature)
        @defaults ||= Gem::Specification.default_stubs.map(&:to_spec).compact.flat_map do |each|
          each.files.map { [_1.delete_prefix("lib/").delete_suffix(".rb"), each.name] }
        end.to_h
        @defaults[feature.delete_suffix(".rb")]
      end

      def choose(name, requirement)
        fitting = versions_of(name).find { requirement.satisfied_by?(_1.version) }
        return fitting&.tap { add(_1) } unless @chosen.key?(name)

        current = @chosen[name]&.specification || candidates.find { _1.name == name && _1.default_gem? }
        return current if requirement.satisfied_by?(current.version)
        return unless fitting

        @requirements[name] << requirement
        throw CHOOSE_AGAIN
      end

      def add(specification)
        name = specification.name
        return if @chosen.key?(name)

        origin = @bundle && name != "bundler" ? @bundle.origin_of(specification) : :installed
        @chosen[name] = (Package.new(specification, origin) unless specification.default_gem?)
        @versions[name] = (specification.version.to_s if origin == :installed) if @bundle || @chosen[name]
        @folders = nil
        specification.dependencies.each { |dependency| add_dependency(specification, dependency) }
        true
      end

      # One that is not installed at all is missed only if something requires it.
      def add_dependency(specification, dependency)
        return if dependency.type != :runtime || choose(dependency.name, dependency.requirement)
        return if @bundle || candidates.none? { _1.name == dependency.name }

        raise Failure, "#{specification.full_name} needs #{dependency}, and no installed version suits all the gems"
      end
    end
  end
end
