# The installed Ruby's own folders.
#
# The standard library's sources are small, and go in together. Its extensions go in one by one. The site and vendor
# folders go in by families: `rack.rb`, `rack.so` and all below `rack/`.

module RVM
  module Packer
    class Library
      PREFIX = "#{ROOT}/ruby".freeze
      LARGE_FAMILIES = %w[bundler irb rdoc].freeze
      FOR_ERROR_REPORTS = %w[did_you_mean rbconfig].freeze

      attr_reader :folders, :file_count

      def initialize
        @folders = Installation.libraries.map { Packer.real(_1) }.uniq
        @innermost_first = @folders.map { "#{_1}/" }.sort_by { -_1.size }
        own = [Installation.standard_library, Installation.configuration_file&.then { File.dirname(_1) }]
        @standard_folders = own.compact.map { Packer.real(_1) }
        @prefix = Packer.real(Installation.prefix || "/").chomp("/")
        @families = {}
        @extensions = {}
        @files = {}
      end

      def holds?(path) = !folder_of(path).nil?
      def standard?(path) = @standard_folders.include?(folder_of(path))
      def feature_of(path) = path.delete_prefix("#{folder_of(path)}/")
      def family_of(path) = feature_of(path)[%r{\A[^/.]*}]
      def extensions = @extensions.keys.sort
      def other_families = @families.select { |_, kind| kind == :other }.keys.sort

      # Whether it goes in without anything asking for it by name.
      def comes_anyway?(path)
        @families.key?(family_of(path)) || (standard?(path) && !LARGE_FAMILIES.include?(family_of(path)))
      end

      # These two return the sources that are new with it, unless they are of the standard library.
      def add(path)
        @extensions[path] = true if path.end_with?(".so")
        return add_other_family(family_of(path)) unless standard?(path)

        @families[family_of(path)] ||= :standard
        []
      end

      def add_other_family(family)
        files = @families[family] == :other ? [] : files_of(family).reject { standard?(_1) }
        @families[family] = :other unless files.empty?
        files.select { _1.end_with?(".rb") }
      end

      def packed_folders = @folders.map { packed_path(_1) }

      # RbConfig works out the prefix from its own place.
      def packed_path(path)
        Packer.inside?(path, @prefix) ? PREFIX + path.delete_prefix(@prefix) : "#{PREFIX}/outside#{path}"
      end

      def add_to(contents, whole:)
        families = @families.keys | FOR_ERROR_REPORTS
        families |= ["rubygems"] | (standard_families - LARGE_FAMILIES) if whole
        paths = families.flat_map { files_of(_1) }.select { wanted?(_1) }
        (paths | extensions).each { |path| contents.add_installed_file(packed_path(path), path) }
        @file_count = (paths | extensions).size
      end

      private

      # They may lie inside each other.
      def folder_of(path) = @innermost_first.find { |folder| path.start_with?(folder) }&.chomp("/")

      def standard_families = @standard_folders.flat_map { Dir.glob("*", base: _1) }.map { _1[/\A[^.]*/] }.uniq

      # Debian has a second RubyGems among the vendor's libraries, which hides the first.
      def wanted?(path)
        return !path.end_with?(".so") && !hidden?(path) if standard?(path)

        @families[family_of(path)] == :other || family_of(path) == "rubygems"
      end

      def hidden?(path)
        @folders.take_while { _1 != folder_of(path) }.any? do |folder|
          copy = "#{folder}/#{feature_of(path)}"
          File.file?(copy) && wanted?(copy)
        end
      end

      def files_of(family)
        @files[family] ||= @folders.flat_map do |folder|
          next [] if @folders.include?("#{folder}/#{family}")

          names = ["#{family}.rb", "#{family}.so"].select { File.file?("#{folder}/#{_1}") }
          (names + Packer.files_in("#{folder}/#{family}").map { "#{family}/#{_1}" }).map { "#{folder}/#{_1}" }
        end
      end
    end
  end
end
