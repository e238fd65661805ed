# Chooses among installed gems without starting RubyGems, which takes longer than most scripts.
#
# It decides only where RubyGems could not decide otherwise: among plain version numbers, with one installed version
# for each dependency. Anything else starts RubyGems, which makes all choices from then on.

module RVM
  module Gems
    # One version of a gem. The first lines of its specification give its platform and library folders.
    class Package
      DEPENDENCY = /^\s*s\.add_runtime_dependency\(%q<(.+?)>(?:\.freeze)?, \[(.*)\]\)$/
      REQUIREMENT = /"(\S+) (\S+)"/

      attr_reader :name, :version, :specification

      def initialize(home, specification)
        @specification = specification
        @home = home
        @full_name = File.basename(specification, ".gemspec")
        @root = "#{home}/gems/#{@full_name}"
        @name, @version = @full_name.match(/\A(.+?)-(\d[\w.]*(?:-(?:x86|arm|aarch|java|univ|x64).*)?)\z/)&.captures
      end

      def default? = File.dirname(@specification).end_with?("/default")
      def numbers = Gems.numbers_of(@version)
      def holds?(files) = directories.any? { |directory| files.any? { |file| Primitive.loadable?("#{directory}/#{file}") } }

      def directories
        @directories ||= begin
          listed = (heading[/^# stub: \S+ \S+ \S+ (.*)/, 1] || "lib").force_encoding(@root.encoding)
          default? ? [] : [*listed.split("\0").map { |path| File.expand_path(path, @root) }, *extension_folder]
        end
      end

      # Pairs of a name and its requirements, or nil unless they are written as RubyGems writes them.
      def dependencies
        return [] if default?
        return if extensions? && !extension_folder

        text = File.binread(@specification)
        found = text.scan(DEPENDENCY)
        # Older specifications repeat the dependencies for a RubyGems that has no `add_runtime_dependency`.
        pattern = text.include?("respond_to? :add_runtime") ? /s\.add_runtime_dependency/ : /add_(?:runtime_)?dependency/
        return unless text.include?("# stub: #{@name} #{@version} ruby ") && text.scan(pattern).size == found.size

        found.map { |other, list| [other.force_encoding(@root.encoding), list.scan(REQUIREMENT)] }
      end

      private

      def heading = @heading ||= File.binread(@specification, 1024).to_s
      def extensions? = heading.match?(/^# stub: .*\n# stub: /)
      def extension_folder = (Installation.extension_folder(@home, @full_name) if extensions?)
    end

    ORDERS = { "=" => [0], "!=" => [-1, 1], ">" => [1], "<" => [-1], ">=" => [0, 1], "<=" => [-1, 0] }.freeze

    @active = {}

    class << self
      def active_packages = @active.values

      # Puts the gem that holds one of the files on $LOAD_PATH. False if RubyGems has to choose.
      def provide(files)
        names = packages.select { |name, versions| !@active.key?(name) && versions.any? { _1.holds?(files) } }.keys
        names.empty? || (names.size == 1 && activate_newest(packages[names[0]].select { _1.holds?(files) }))
      end

      # The same for a file of the standard library, whose default gem may have other versions.
      def update(files)
        versions = updated_defaults.find { |all| !@active.key?(all[0].name) && all.any? { _1.holds?(files) } }
        versions.nil? || activate_newest(versions)
      end

      def activate(name) = @active.key?(name) || (packages.key?(name) && activate_newest(packages[name]))

      # The default gems that have other versions installed, each with all its versions.
      def updated_defaults
        @updated_defaults ||= packages.values.select { |all| all.size > 1 && all.any?(&:default?) }
      end

      def leave_to_rubygems
        @packages = {}
        @updated_defaults = []
      end

      # Returns an object whose `require` and `gem` are those of RubyGems.
      def start_rubygems
        Features.require("rubygems/start")
        Object.new
      end

      # Nil for a pre-release, or a gem that was built for one platform.
      def numbers_of(version) = (version.split(".").map(&:to_i) if version.match?(/\A\d+(\.\d+)*\z/))

      private

      # By name. Of two copies of a version, RubyGems takes the one in the earlier folder.
      def packages
        return {} unless Preloaded.gems?

        @packages ||= Installation.gem_homes.flat_map do |home|
          Dir.glob("specifications/{,default/}*.gemspec", base: home).map { Package.new(home, "#{home}/#{_1}") }
        end.select(&:name).uniq { |package| [package.name, package.version] }.group_by(&:name)
      end

      def activate_newest(versions)
        return false if !versions.all?(&:numbers) || versions[0].name == "bundler" # A lockfile may name its version.

        chosen = @active.dup
        return false unless choose(versions.max { |left, right| compare(left.numbers, right.numbers) }, chosen)

        (chosen.values - @active.values).reverse_each { |package| Installation.add_to_load_path(package.directories) }
        @active = chosen
        true
      end

      def choose(package, chosen)
        chosen[package.name] = package
        package.dependencies&.all? do |name, requirements|
          versions = chosen.key?(name) ? [chosen[name]] : packages.fetch(name, [])
          next false unless versions.all?(&:numbers) && requirements.all? { |_, version| numbers_of(version) }

          matches = versions.select { |other| requirements.all? { |rule| satisfies?(other.numbers, *rule) } }
          matches.size == 1 && (chosen.key?(name) || choose(matches[0], chosen))
        end
      end

      def satisfies?(numbers, operator, version)
        wanted = numbers_of(version)
        return ORDERS[operator]&.include?(compare(numbers, wanted)) unless operator == "~>"

        fixed = [wanted.size - 1, 1].max
        compare(numbers, wanted) >= 0 && compare(numbers.first(fixed), wanted.first(fixed)) == 0
      end

      def compare(left, right) = (left + [0] * right.size) <=> (right + [0] * left.size)
    end
  end
end
