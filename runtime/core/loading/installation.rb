# Where the standard library and gems of an installed CRuby are. They are looked for only when a feature needs them.
#
# Everything is worked out from the folders that it has: neither that Ruby nor RubyGems is started.

module RVM
  module Installation
    VERSIONED = "[34].[0-9]*".freeze
    ARCHITECTURE = "*-linux*".freeze

    class << self
      # Puts the folders that the file is in on $LOAD_PATH, if it is anywhere. False if RubyGems has to choose a gem.
      def make_available(file)
        return Gems.provide(file) unless holds?(libraries, file)

        # RubyGems puts a gem's folders just before the first entry that has this mark.
        libraries.each { |directory| directory.instance_variable_set(:@gem_prelude_index, directory) }
        $LOAD_PATH.concat(libraries - $LOAD_PATH)
        true
      end

      def add_to_load_path(directories)
        position = $LOAD_PATH.index { |directory| libraries.include?(directory) } || $LOAD_PATH.size
        $LOAD_PATH.insert(position, *(directories - $LOAD_PATH))
      end

      # What to add to the LoadError for a feature that was not found.
      def advice_for(feature)
        return " (no Ruby library is installed: install Ruby, or name its prefix in RVM_RUBY_HOME)" unless prefix

        places = [*extension_folders, *Gems.directories, *LoadLists.directories]
        return unless holds?(places, "#{feature.delete_suffix(".so")}.so")

        " (it is a C extension, which rvm cannot load: use a library written in Ruby instead)"
      end

      def prefix
        return @prefix if defined?(@prefix)

        home = ENV.fetch("RVM_RUBY_HOME", "")
        candidates = home.empty? ? prefixes_on_path : [File.expand_path(home)]
        @prefix = candidates.find { |candidate| !glob(candidate, "lib/ruby/#{VERSIONED}").empty? }
      end

      # Whether the library was written for a Ruby that still had methods which 3.2 and 3.3 removed.
      def old? = version.start_with?("3.1", "3.2")

      def standard_library = @standard_library ||= folders("lib/ruby/#{version}").first

      def libraries
        @libraries ||= [*(glob("/usr/local", "lib/site_ruby{/#{version},}") if system?),
                        *folders("lib/ruby/{site,vendor}_ruby{/#{version},}", "lib/ruby/#{version}")]
      end

      # As RubyGems has it, GEM_PATH replaces the usual folders unless it ends with a colon.
      def gem_homes
        @gem_homes ||= begin
          home = ENV.fetch("GEM_HOME", "")
          path = ENV.fetch("GEM_PATH", "")
          homes = [home.empty? ? default_gem_home : home, *path.split(":")]
          homes += standard_gem_homes if prefix && (path.empty? || path.end_with?(":"))
          homes.compact.reject(&:empty?).map { |folder| File.expand_path(folder) }.uniq
        end
      end

      private

      def extension_folders
        folders("lib/ruby/#{VERSIONED}/#{ARCHITECTURE}", "lib/#{ARCHITECTURE}/ruby/{,vendor_ruby/}#{VERSIONED}") +
          gem_homes.flat_map { |home| glob(home, "extensions/*/*/*") }
      end

      def holds?(directories, file) = directories.any? { |directory| Primitive.loadable?("#{directory}/#{file}") }
      def glob(base, pattern) = Dir.glob(pattern, base: base).map { |path| File.join(base, path) }
      def folders(*patterns) = prefix ? patterns.flat_map { |pattern| glob(prefix, pattern) } : []
      def version = @version ||= File.basename(folders("lib/ruby/#{VERSIONED}").last || "")
      def system? = prefix == "/usr"

      def prefixes_on_path
        rubies = ENV.fetch("PATH", "").split(":").map { |directory| File.join(directory, "ruby") }
        rubies.select { |path| File.file?(path) }.map { |path| File.dirname(File.realpath(path), 2) }
      end

      def default_gem_home = system? ? "/var/lib/gems/#{version}" : folders("lib/ruby/gems/#{version}").first

      def standard_gem_homes
        home = ENV.fetch("HOME", "/")
        ["#{home}/.gem/ruby/#{version}", "#{ENV.fetch("XDG_DATA_HOME", "#{home}/.local/share")}/gem/ruby/#{version}",
         *([default_gem_home, "/usr/local/lib/ruby/gems/#{version}"] if system?),
         *folders("lib{,/#{ARCHITECTURE}}/ruby/gems/#{version}", "share/rubygems-integration/{#{version},all}",
                  "lib/#{ARCHITECTURE}/rubygems-integration/#{version}")]
      end
    end
  end
end
