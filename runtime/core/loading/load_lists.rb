# $LOAD_PATH and $LOADED_FEATURES. Programs change both freely, so what is derived from one is checked against a copy.

module RVM
  module LoadLists
    @path = []
    @features = %w[enumerator.so thread.rb fiber.so rational.so complex.so pathname.so ruby2_keywords.rb set.rb]
    @real_paths = {}
    @index = {}
    @indexed = []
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
      def loaded?(path) = listed?(path) || @index.key?(Primitive.real_path(path))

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
        return @index if @features == @indexed

        [@index, @indexed, @satisfied].each(&:clear) unless @features.first(@indexed.size) == @indexed
        @features.drop(@indexed.size).each do |entry|
          path = File.path(entry)
          @index[path] = true
          @index[Primitive.real_path(path)] = true if path.start_with?("/")
        end
        @indexed.replace(@features)
        @index
      end
    end
  end
end

alias $LOAD_PATH $:
alias $-I $:
alias $LOADED_FEATURES $"
