# Whether a library that is built in may stand in for the gem of its name. If not, the gem's own files load.
#
# It may unless a program has asked for a version that behaves differently, or has put a copy of its own on $LOAD_PATH.

module RVM
  module BuiltinGems
    # `oldest` and `newest` are the series that differ from the built-in one only by what they lack, and by faults.
    Library = Struct.new(:name, :features, :oldest, :newest, :extension, :version_constant) do
      def covers?(version)
        series = series_of(version)
        (series_of(oldest) <=> series) <= 0 && (series <=> series_of(newest)) <= 0
      end

      def series_of(version) = version.to_s.split(".").first(2).map(&:to_i)
    end

    LIBRARIES = [
      ["bigdecimal", %r{\Abigdecimal(/|\z)}, "4.0", "4.0", "bigdecimal.so", "BigDecimal::VERSION"],
      ["cgi", "cgi/escape", "0.3", "0.5", "cgi/escape.so"],
      ["date", "date", "3.2", "3.5", "date_core.so", "Date::VERSION"],
      ["digest", %r{\Adigest(/|\z)}, "3.1", "3.2", "digest.so", "Digest::VERSION"],
      ["erb", "erb/escape", "4.0", "6.0", "erb/escape.so"],
      ["etc", "etc", "1.3", "1.4", "etc.so", "Etc::VERSION"],
      ["fcntl", "fcntl", "1.0", "1.3", "fcntl.so", "Fcntl::VERSION"],
      ["io-console", "io/console", "0.5", "0.8", "io/console.so", "IO::ConsoleMode::VERSION"],
      ["io-nonblock", "io/nonblock", "0.1", "0.3", "io/nonblock.so"],
      ["io-wait", "io/wait", "0.2", "0.4", "io/wait.so"],
      ["json", %r{\Ajson(/|\z)}, "2.18", "2.18", "json/ext/parser.so", "JSON::VERSION"],
      ["pp", "pp", "0.6", "0.6", nil, "PP::VERSION"],
      ["prettyprint", "prettyprint", "0.1", "0.2", nil, "PrettyPrint::VERSION"],
      ["psych", "psych.so", "4.0", "5.3", "psych.so"],
      ["stringio", "stringio", "3.0", "3.2", "stringio.so", "StringIO::VERSION"],
      ["strscan", "strscan", "3.0", "3.1", "strscan.so", "StringScanner::Version"],
      ["zlib", "zlib", "2.1", "3.2", "zlib.so", "Zlib::VERSION"]
    ].to_h { |row| [row[0], Library.new(*row)] }.freeze

    @asked = {} # From a gem's name to the version, or to nil for a checkout, which may have been changed.

    class << self
      def serves?(feature)
        library = library_of(feature) or return true
        return true if started?(library)
        return !@asked[library.name].nil? && library.covers?(@asked[library.name]) if @asked.key?(library.name)

        folder = own_copy(library) or return true
        version = folder[%r{/#{library.name}-(\d[^/]*)(/lib)?\z}, 1]
        !version.nil? && library.covers?(version)
      end

      def ask_for(name, version)
        library = LIBRARIES[name] or return
        @asked[name] = version&.to_s
        give_version(library) if started?(library)
      end

      # Whether a Gem::Requirement rules out the series that is built in.
      def excluded?(name, requirement)
        LIBRARIES.key?(name) && !requirement.satisfied_by?(Gem::Version.new(LIBRARIES[name].newest))
      end

      def note_loaded(feature)
        library = library_of(feature)
        give_version(library) if library
      end

      def library_of(feature) = LIBRARIES.each_value.find { |library| library.features === feature }

      private

      # A library reports the version that it stands in for.
      def give_version(library)
        version = @asked[library.name]
        return unless version && library.covers?(version) && library.version_constant
        return unless Object.const_defined?(library.version_constant)

        owner, _, constant = library.version_constant.rpartition("::")
        Object.const_get(owner).__send__(:remove_const, constant)
        Object.const_get(owner).const_set(constant, -version)
      end

      def started?(library)
        LoadLists.listed?("<internal:#{Primitive.string?(library.features) ? library.features : library.name}>")
      end

      def own_copy(library)
        return unless library.extension

        folder = LoadLists.directories.find { |directory| Primitive.loadable?("#{directory}/#{library.extension}") }
        folder unless !folder || Installation.libraries.any? { |directory| File.identical?(directory, folder) }
      end
    end
  end
end
