# The standard library and gems of an installed Ruby, which are looked for only when $LOAD_PATH lacks a feature.

module RVM
  module Installation
    class << self
      # Extends $LOAD_PATH until the block finds the feature, and returns what the block does.
      def find(_name)
        return if @added

        @added = true
        $LOAD_PATH.concat(library_directories)
        yield
      end

      def prefix
        return @prefix if defined?(@prefix)

        home = ENV.fetch("RVM_RUBY_HOME", "")
        return @prefix = File.expand_path(home) unless home.empty?

        rubies = ENV.fetch("PATH", "").split(":").map { |directory| File.join(directory, "ruby") }
        ruby = rubies.find { |path| File.executable?(path) && File.file?(path) }
        @prefix = ruby && File.dirname(File.realpath(ruby), 2)
      end

      def library_directories = prefix ? Dir.glob("lib/ruby/[34].*", base: prefix).last(1).map { "#{prefix}/#{it}" } : []
    end
  end
end
