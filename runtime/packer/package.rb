# One gem. An installed one goes in whole, without what only its developers need.

module RVM
  module Packer
    class Package
      FOR_DEVELOPERS = %r{\A(\.|(tests?|specs?|features|docs?|examples?|samples?|bench(marks?)?|ports|tmp|pkg)/)}
      FOR_BUILDING = %r{\Aext/.*(\.(c|cc|cpp|cxx|h|hpp|o|a|rs|rl|java|log|time)\z|/Makefile\z|/target/)}
      DESCRIPTION = %i[summary authors licenses homepage bindir executables].freeze
      BUILD_RECORDS = %w[gem_make.out mkmf.log gem.build_complete].freeze
      FOR_ONE_SERIES = %r{(?:\A|/)(\d\.\d)/[^/]+\.so\z}
      FIXED_DATE = "1980-01-02".freeze

      attr_reader :specification, :root

      # `origin` is :installed, :git, or :path for one that is part of the project.
      def initialize(specification, origin = :installed)
        @specification = specification
        @origin = origin
        @root = Packer.real(specification.full_gem_path)
      end

      def name = @specification.name
      def version = @specification.version.to_s
      def licences = @specification.licenses
      def in_project? = @origin == :path

      # Debian puts the files of some gems in the vendor's folder.
      def elsewhere? = !File.directory?(@root)

      def likely_families
        [name, name[/\A[^-]*/], *@specification.files.filter_map { |file| file[%r{\Alib/([^/.]+)}, 1] }].uniq
      end

      def folders
        @folders ||= @specification.full_require_paths.map { Packer.real(_1) }.select { File.directory?(_1) }
      end

      def holds?(path) = !in_project? && trees.any? { |folder, _| Packer.inside?(path, folder) }
      def command_path(command) = File.join(@root, @specification.bindir, command)

      def sources
        folders.flat_map { |folder| Packer.files_in(folder).map { "#{folder}/#{_1}" } }.select { _1.end_with?(".rb") }
      end

      def add(path)
        (@needed ||= []) << path
      end

      def packed_root(project) = in_project? ? project.packed_path(@root) : trees[@root]

      def packed_path(path)
        folder, place = trees.find { |tree, _| Packer.inside?(path, tree) }
        place + path.delete_prefix(folder)
      end

      def add_to(contents)
        contents.add_text("#{GEM_HOME}/specifications/#{name}-#{version}.gemspec", packed_specification)
        return if in_project?

        (trees.keys.flat_map { |folder| wanted_files_in(folder) } | [*@needed]).each { |path| contents.add_installed_file(packed_path(path), path) }
      end

      private

      # From each of its folders on disk to the packed one. What RubyGems has compiled lies outside the gem.
      def trees
        @trees ||= begin
          place = "#{GEM_HOME}/gems/#{name}-#{version}"
          others = folders.reject { Packer.inside?("#{_1}/", @root) }
          others.each_with_index.to_h { |folder, index| [folder, "#{place}/built#{index}"] }.merge(@root => place)
        end
      end

      def wanted_files_in(folder)
        Packer.files_in(folder).filter_map { |file| "#{folder}/#{file}" if wanted?("#{folder}/#{file}", file.scrub) }
      end

      def wanted?(path, file)
        return false if BUILD_RECORDS.include?(file) || file.match?(FOR_BUILDING)
        return false unless [nil, Installation.series].include?(file[FOR_ONE_SERIES, 1])
        return false if @origin == :git && Secrets.file?(path, file)

        !file.match?(FOR_DEVELOPERS) || folders.any? { |folder| folder != @root && Packer.inside?(path, folder) }
      end

      def packed_require_paths
        return ["lib"] if in_project? || folders.empty?

        folders.map { |folder| folder == @root ? "." : packed_path("#{folder}/")[trees[@root].size + 1...-1] }
      end

      # It says nothing of extensions or a platform, so that RubyGems takes the gem as it is.
      def packed_specification
        copy = Gem::Specification.new(name, version)
        DESCRIPTION.each { |field| copy.public_send(:"#{field}=", @specification.public_send(field)) }
        copy.date = FIXED_DATE
        copy.require_paths = packed_require_paths
        copy.to_ruby
      end
    end
  end
end
