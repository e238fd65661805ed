# The parts of the command line's rarer switches that are shorter in Ruby.

module RVM
  module Switches
    class << self
      # -s
      def read_globals(arguments)
        while arguments[0]&.match?(/\A-./)
          switch = arguments.shift
          break if switch == "--"

          name, value = switch[1..].split("=", 2)
          raise NameError, "invalid name for global variable - -#{name}" unless name.match?(/\A[-[:word:]]+\z/)

          Primitive.write_global("$#{name.tr("-", "_")}", value || true)
        end
      end

      # -S, which names a command. The Rubies that it starts are rvm too.
      def search(name)
        Children.redirect_all
        return name if name.include?("/")

        directories = "#{ENV.fetch("RUBYPATH", "")}:#{ENV.fetch("PATH", "")}".split(":")
        found = file_among(directories, name)
        return found if found && !shims?(File.dirname(found))

        abort "rvm: cannot find #{name}: #{Installation.problem} (LoadError)" if Installation.problem

        file_among(Installation.command_folders + directories.reject { shims?(_1) }, name) || name
      end

      def open_data(path, offset, encoding)
        data = path == "-" ? STDIN : File.new(path).tap { |file| file.seek(offset) }
        Object.const_set(:DATA, data.set_encoding(encoding))
      end

      # -n and -p
      def define_line_editors
        %i[sub gsub chop chomp].each do |name|
          Kernel.define_method(name) do |*arguments, &block|
            line = Primitive.last_line
            unless Primitive.string?(line)
              raise TypeError, "$_ value need to be String (#{line.nil? ? "nil" : line.class} given)"
            end

            Primitive.set_last_line(line.__send__(name, *arguments, &block))
          end
          Kernel.__send__(:module_function, name)
        end
      end

      private

      # What a version manager puts on PATH in place of a Ruby's commands is not written in Ruby.
      def shims?(directory) = File.basename(directory) == "shims"

      def file_among(directories, name)
        paths = directories.reject(&:empty?).map { |directory| File.join(directory, name) }
        paths.map { |path| path.sub(%r{\A~(?=/)}) { ENV.fetch("HOME", "") } }.find { |path| File.file?(path) }
      end
    end
  end
end
