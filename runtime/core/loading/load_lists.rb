# $LOAD_PATH and $LOADED_FEATURES. Programs change both freely, so what is derived from one is checked against a copy.

module RVM
  module LoadLists
    @path = []
    @features = %w[enumerator.so thread.rb fiber.so rational.so complex.so pathname.so ruby2_keywords.rb set.rb]
    @real_paths = {}
    @index = {}
    @stems = {}
    @indexed = []
    @unlisted_real_paths = {} # Of the files that are about to be listed.
    @satisfied = {}

    Primitive.define_read_only_global(:$:, @path)
    Primitive.define_read_only_global(:$", @features)

    class << self
      attr_reader :path, :features

      # The load path, as absolute paths.
      def directories
        return @directories if @path == @expanded

        @satisfied.clear
        is_stable = @path.all? { |entry| Primitive.string?(entry) && entry.start_with?("/") }
        @expanded = (@path.map(&:dup) if is_stable)
        @directories = @path.map { |entry| expand(File.path(entry)) }
      end

      def listed?(entry) = index.key?(entry)
      def loaded?(path) = listed?(path) || @index.key?(@unlisted_real_paths[path] = Primitive.real_path(path))

      def listed_on_path?(file)
        may_list?(file) && directories.any? { |directory| @index.key?("#{directory}/#{file}") }
      end

      # False if no feature has this name, in any folder or with any ending.
      def may_list?(name) = index && @stems.key?(stem_of(name))
      def stem_of(name) = File.basename(name).delete_suffix(".rb").delete_suffix(".so")

      # Whether requiring this name was found to be needless, and nothing has happened that could change that.
      def satisfied?(name) = @path == @expanded && index && @satisfied.key?(name)

      def note_satisfied(name)
        @satisfied[name] = true
      end

      private

      def expand(directory)
        return File.expand_path(directory) unless directory.start_with?("/")

        @real_paths[directory] ||= Primitive.real_path(directory)
      end

      def index
        unchanged = Primitive.count_same_elements(@features, @indexed)
        [@index, @stems, @indexed, @satisfied].each(&:clear) if unchanged < @indexed.size
        add_to_index(@features[@indexed.size]) while @indexed.size < @features.size
        @index
      end

      def add_to_index(entry)
        path = File.path(entry)
        real_path = @unlisted_real_paths.delete(path) || (path.start_with?("/") ? Primitive.real_path(path) : path)
        @index[path] = @stems[stem_of(path)] = true
        @index[real_path] = @stems[stem_of(real_path)] = true unless real_path == path
        @indexed << entry
      end
    end
  end
end

alias $LOAD_PATH $:
alias $-I $:
alias $LOADED_FEATURES $"
