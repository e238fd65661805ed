# The entries of the executable that is being made.

module RVM
  module Packer
    class Contents
      # Debian moves the data of some gems here, and writes the absolute path into their sources.
      MOVED_DATA = %r{(?<=["'])/usr/share/(?:ruby-[\w.+-]+|publicsuffix)(?=[/"'])}

      def initialize
        @entries = {}
        @origins = {}
      end

      def entries = @entries.map { |name, (text, is_executable)| [name, text, is_executable] }
      def has?(path) = @origins.value?(Packer.real(path))

      # Where each shared object came from.
      def shared_objects = @origins.select { |name, _| name.match?(/\.so(\.\d+)*\z/) && name.start_with?(ROOT) }.values

      def add_text(name, text)
        @entries[name] = [text, false]
      end

      def add_file(name, path)
        @origins[name] = Packer.real(path)
        @entries[name] = [File.binread(path), name.start_with?(ROOT) && File.stat(path).mode.anybits?(0o100)]
      end

      def add_installed_file(name, path)
        text, = add_file(name, path)
        return unless name.end_with?(".rb") && text.include?("/usr/share/")

        text.gsub!(MOVED_DATA) do |folder|
          Packer.files_in(folder).each { |file| add_file("#{ROOT}#{folder}/#{file}", "#{folder}/#{file}") }
          File.directory?(folder) ? ROOT + folder : folder
        end
      end
    end
  end
end
