# Which installed CRuby lends its library and gems.

module RVM
  module Discovery
    # Why there is none.
    class Failure < StandardError; end

    LIBRARY = "lib/ruby/[34].[0-9]*".freeze
    WHERE_ARE_YOU = ["--disable=gems,rubyopt", "-e", "print File.readlink('/proc/self/exe')"].freeze

    class << self
      # Nil if no Ruby is installed. Raises Failure if one was chosen that cannot be used.
      def prefix
        home = ENV.fetch("RVM_RUBY_HOME", "")
        return named_prefix(home) unless home.empty?

        @search_path = ENV.fetch("PATH", "")
        directories = @search_path.split(":").reject(&:empty?)
        [ENV.fetch("RVM_REPLACED_RUBY", ""), *directories.map { |directory| File.join(directory, "ruby") }].each do |path|
          found = prefix_behind(path) if File.file?(path)
          return found if found
        end
        nil
      end

      # Whether another rvm with this PATH would find the same Ruby by itself, wherever it starts.
      def same_for?(search_path) = !@search_path || (@search_path == search_path && !@asked_shim)

      private

      def library?(prefix) = !Dir.glob(LIBRARY, base: prefix).empty?

      def named_prefix(home)
        prefix = File.expand_path(home)
        return prefix if library?(prefix)

        fault = File.exist?(prefix) ? "has no library in lib/ruby" : "does not exist"
        raise Failure, "RVM_RUBY_HOME is #{home}, which #{fault}: set it to the prefix of a Ruby 3.1 to 4.0, or unset it"
      end

      def prefix_behind(path)
        program = File.realpath(path)
        return if program == Primitive.own_executable

        program = ask(path) if shim?(program)
        prefix = File.dirname(program, 2)
        prefix if library?(prefix)
      end

      # Those of rbenv and asdf are scripts, and those of mise are links to mise.
      def shim?(program)
        return false unless File.executable?(program) && File.readable?(program)

        !File.basename(program).start_with?("ruby") || File.binread(program, 2) == "#!"
      end

      # Only the manager knows its rules. This has a thread of its own so that the program's `$?` stays as it is.
      def ask(shim)
        @asked_shim = true
        environment = { "RVM_EXEC" => "", "RVMOPT" => nil }
        answer = Thread.new do
          IO.popen([environment, shim, *WHERE_ARE_YOU], in: File::NULL, err: %i[child out], &:read)
        rescue SystemCallError => e
          e.message
        end.value.scrub
        program = answer.lines.last.to_s
        return program if program.start_with?("/") && File.file?(program)

        raise Failure, "#{shim} did not start a Ruby: #{answer.lines.first&.strip}"
      end
    end
  end
end
