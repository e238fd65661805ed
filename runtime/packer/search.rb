# Follows a program's references to all the files that it may load, and hands each to its owner: the project, a gem or
# the library.

module RVM
  module Packer
    class Search
      LOADS_CODE = /\b(require|autoload|load|gem|Gem|Bundler|irb|eval)\b/
      WORD = /[a-z][a-z\d_]+/i
      # Their commands need much that a program which merely uses them does not.
      TOOLS = %w[rubygems bundler].freeze

      # The names that FFI and Fiddle are given.
      attr_reader :opened_libraries

      # `loaded_files` are those that a training run has required.
      def initialize(resolver, loaded_files)
        @resolver = resolver
        @project = resolver.project
        @gems = resolver.gems
        @library = resolver.library
        @loaded_files = loaded_files
        @problems = Problems.new(resolver, !loaded_files.empty?)
        @levels = {}
        @spare_files = []
        @seen_packages = []
        @programs_words = {}
        @wanted_by_spare_files = []
        @packages_in_use = []
        @opened_libraries = []
      end

      def run(script, libraries)
        [script, *@loaded_files].each { |path| @gems.adopt_owner_of(path) unless @library.holds?(path) }
        libraries += ["bundler"] if @gems.bundle
        @uses_library = !libraries.empty?
        libraries.each { |name| follow(Reference.new(script, CERTAIN, true, :require, nil, false, true, [name])) }
        reach(script, CERTAIN)
        @project.included.each { |path| take_included(path) }
        @gems.bundle&.features&.each { |name| @resolver.locate(name)&.then { |path| reach(path, POSSIBLE) } }
        @loaded_files.each { |path| reach(path, POSSIBLE) if !@resolver.own?(path) || @project.surrounds?(path) }
        finish
      end

      def uses_library? = @uses_library
      def notes = @problems.notes

      # The installed gems that those in the executable can use, but were not seen to need.
      def gems_left_out = (@wanted_by_spare_files - @gems.packages.map(&:name) - @library.other_families).uniq.sort

      private

      def take_included(path)
        reach(path, POSSIBLE) if path.end_with?(".rb")
        note_words(File.binread(path)) if path.end_with?(".yml", ".yaml")
      end

      def note_words(text) = text.scan(WORD) { |word| @programs_words[word.downcase] = true }

      # The load path may have grown since a name was first tried.
      def finish
        count = nil
        until count == @levels.size
          reach_spare_files
          count = @levels.size
          @problems.take_missing.each { |reference, name| follow_name(reference, name) }
        end
        @problems.raise_if_fatal
      end

      def reach_spare_files
        until (@gems.packages - @seen_packages).empty? && @spare_files.empty?
          (@gems.packages - @seen_packages).each { |package| take_in(package) }
          @spare_files.slice!(0..).each do |path|
            reach(path, @programs_words.key?(File.basename(path, ".rb")) ? POSSIBLE : SPARE)
          end
        end
      end

      def take_in(package)
        @seen_packages << package
        @uses_library = true
        if package.in_project?
          [package.root, *package.folders].each { |folder| @project.add_folder(folder) }
          reach_all(package.folders.map { |folder| "#{PathExpression.pattern_for(folder)}/**/*.{rb,so}" }, POSSIBLE)
        elsif package.elsewhere?
          package.likely_families.each { |family| @spare_files.concat(@library.add_other_family(family)) }
        end
      end

      def reach_all(patterns, level)
        paths = Dir.glob(patterns).select { |path| File.file?(path) }
        paths.each { |path| reach(File.absolute_path(path), level) }
      end

      def reach(path, level)
        return if @levels.fetch(path, -1) >= level

        @levels[path] = level
        owner = @resolver.owner_of(path)
        is_own = owner.equal?(@project)
        is_tool = TOOLS.include?(owner.equal?(@library) ? @library.family_of(path) : (owner.name unless is_own))
        @uses_library = true unless is_own
        case owner
        when Library then add_to_library(path, is_tool)
        when Package then add_to_package(path, owner, is_tool)
        else owner.add(path)
        end
        return if path.end_with?(".so") || is_tool

        references_in(path, level, is_own).each { |fields| follow(Reference.new(path, level, is_own, *fields)) }
      end

      # A dependency that nothing requires, such as one for building, goes in without what it would need.
      def add_to_package(path, package, is_tool)
        package.add(path)
        return if is_tool || @packages_in_use.include?(package)

        @packages_in_use << package
        @spare_files.concat(package.sources)
      end

      def add_to_library(path, is_tool)
        relatives = @library.add(path)
        return if is_tool

        @gems.adopt_named(@library.feature_of(path)) unless @library.standard?(path)
        @spare_files.concat(relatives)
      end

      def references_in(path, level, is_own)
        source = File.binread(path)
        if is_own
          @uses_library ||= source.match?(LOADS_CODE)
          note_words(source)
        end
        found = Primitive.find_references(path, source)
        return found unless String === found
        raise Failure, found.sub(path, Packer.shown(path)).chomp if level == CERTAIN

        []
      end

      def follow(reference)
        first, second = reference.arguments
        case reference.method_name
        when :gem then follow_gem(reference)
        when :bin_path, :activate_bin_path then follow_command(reference, first, second || first)
        when :load_path then reference.arguments.each { |argument| follow_load_path(reference, argument) }
        when :ffi_lib, :dlload, :dlopen then reference.arguments.each { |name| follow_opened(reference, name) }
        when :push_dir then follow_folder(reference, first)
        when :autoload then follow_argument(reference, second) if reference.arguments.size == 2
        else follow_argument(reference, first) unless reference.arguments.empty?
        end
      end

      def follow_gem(reference)
        name, *others = reference.arguments
        return unless String === name && (reference.is_own || reference.unavoidable?)

        requirements = others.flat_map { |argument| reference.known_values_of(argument) }
        return if @gems.activate(name, requirements) || !(reference.is_own && reference.unavoidable?)

        raise Failure, "#{reference.place}: the gem #{[name, *requirements].join(" ")} is not installed"
      end

      # What RubyGems writes for a gem's command.
      def follow_command(reference, name, command)
        return unless reference.is_own && String === name && String === command && @gems.activate(name, [])

        path = @gems.packages.find { |package| package.name == name }&.command_path(command)
        reach(path, POSSIBLE) if path && File.file?(path)
      end

      def follow_load_path(reference, argument)
        is_anchored = PathExpression.anchored?(argument)
        return unless reference.is_own || (is_anchored && reference.level > SPARE)

        folders = reference.known_values_of(argument)
        folders.each { |folder| @resolver.extend_load_path(File.absolute_path(folder), is_anchored) }
      end

      def follow_opened(reference, argument)
        names = reference.level == SPARE ? [] : reference.known_values_of(argument)
        return @opened_libraries |= names unless PathExpression.anchored?(argument)

        paths = names.select { |name| name.start_with?("/") && Primitive.needed_libraries(name) }
        paths.each { |path| @resolver.owner_of(path).add(File.absolute_path(path)) }
      end

      # Zeitwerk loads all the sources below a folder.
      def follow_folder(reference, argument)
        return unless reference.is_own && PathExpression.anchored?(argument)

        reach_all(reference.known_values_of(argument).map { "#{PathExpression.pattern_for(_1)}/**/*.rb" }, POSSIBLE)
      end

      def follow_argument(reference, argument)
        is_relative = reference.method_name == :require_relative
        is_anchored = is_relative || PathExpression.anchored?(argument)
        reference.values_of(argument).each do |name|
          is_placed = is_relative || (is_anchored && name.start_with?("/"))
          name = File.absolute_path(name, File.dirname(reference.file)) if is_placed
          if !PathExpression.known?(name)
            follow_pattern(reference, name.delete_suffix(".rb"), is_placed) if reference.is_own && !reference.load?
          elsif is_placed || !name.start_with?("/", "~")
            follow_name(reference, name)
          elsif reference.is_own
            @problems.outside(reference, name)
          end
        end
      end

      # A pattern that would fit any source near by is no better than none.
      def follow_pattern(reference, stem, is_placed)
        is_narrow = stem.delete_prefix("#{File.dirname(reference.file)}/").match?(/\w/)
        has_start = is_placed || !stem.start_with?(PathExpression::UNKNOWN, "/")
        found = is_narrow && has_start ? reach_all(@resolver.patterns_for(stem), reference.level_for(true)) : []
        @problems.unknown_name(reference) if found.empty?
      end

      def follow_name(reference, name)
        return if name.empty? || (!reference.load? && @resolver.builtin?(name))
        return follow_from_spare_file(name) if reference.level == SPARE && !@programs_words.key?(name)

        path = @resolver.resolve(reference, name)
        return @problems.missing(reference, name) unless path

        is_own = @resolver.own?(path)
        reach(path, reference.level_for(is_own)) if reference.is_own || !is_own || @resolver.on_load_path?(path)
      end

      def follow_from_spare_file(name)
        return if name.start_with?("/", ".")

        path = @resolver.locate(name)
        if !path
          @wanted_by_spare_files.push(*@gems.provider_of(name)&.name)
        elsif !@library.holds?(path)
          reach(path, SPARE) unless @resolver.own?(path)
        elsif @library.comes_anyway?(path) || path.end_with?(".so")
          reach(path, @library.standard?(path) ? POSSIBLE : SPARE)
        else
          @wanted_by_spare_files << @library.family_of(path)
        end
      end
    end
  end
end
