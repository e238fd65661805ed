# Where the standard library and gems of an installed CRuby are. They are looked for only when a feature needs them.
#
# Everything is worked out from the folders that it has, without starting RubyGems or reading RbConfig.

module RVM
  module Installation
    ARCHITECTURE = "#{Primitive.platform}*".freeze

    class << self
      # For a packed executable, which has its own.
      def adopt(prefix, version, libraries, gem_home)
        @prefix = prefix
        @version = version
        @libraries = libraries
        @gem_homes = [gem_home]
      end

      # Puts its library's folders on $LOAD_PATH if they have the file.
      def make_available(file)
        return false unless libraries.any? { |directory| Primitive.loadable?("#{directory}/#{file}") }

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
      def advice
        " (#{problem || "no Ruby library is installed: install Ruby, or name its prefix in RVM_RUBY_HOME"})" unless prefix
      end

      def prefix
        return @prefix if defined?(@prefix)

        @prefix = Discovery.prefix
      rescue Discovery::Failure => e
        @problem = e.message
        @prefix = nil
      end

      # Why the Ruby that the user chose cannot be used.
      def problem = (@problem unless prefix)

      # As its folders have it, such as "3.1.0". Empty if there is no Ruby.
      def version = @version ||= File.basename(folders(Discovery::LIBRARY).last || "")

      # Such as "3.1", which decides the layout of objects that its C extensions count on.
      def series = @series ||= version[/\A\d+\.\d+/]

      # Whether the library was written for a Ruby that still had methods which 3.2 and 3.3 removed.
      def old? = version.start_with?("3.1", "3.2")

      def standard_library = @standard_library ||= folders("lib/ruby/#{version}").first

      # Those of its own $LOAD_PATH that exist, in that order. Debian keeps compiled files under lib/ARCHITECTURE.
      def libraries
        @libraries ||= [
          *(glob("/usr/local/lib", "{site_ruby/#{version},#{ARCHITECTURE}/site_ruby,site_ruby}") if system?),
          *folders("lib/ruby/site_ruby{/#{version},/#{version}/#{ARCHITECTURE},}",
                   "lib/ruby/vendor_ruby/#{version}{,/#{ARCHITECTURE}}", "lib/#{ARCHITECTURE}/ruby/vendor_ruby/#{version}",
                   "lib/ruby/{vendor_ruby,#{version},#{version}/#{ARCHITECTURE}}", "lib/#{ARCHITECTURE}/ruby/#{version}")
        ]
      end

      def configuration_file = libraries.reverse.map { |folder| "#{folder}/rbconfig.rb" }.find { Primitive.loadable?(_1) }

      # Where it and RubyGems put commands.
      def command_folders = [*gem_homes.map { |home| "#{home}/bin" }, *folders("bin")]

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

      # Where RubyGems put what it compiled for a gem.
      def extension_folder(home, full_name)
        glob(home, "extensions/#{ARCHITECTURE}/#{version}{,-static}/#{full_name}").first
      end

      private

      def glob(base, pattern) = Dir.glob(pattern, base: base).map { |path| File.join(base, path) }
      def folders(*patterns) = prefix ? patterns.flat_map { |pattern| glob(prefix, pattern) } : []
      def system? = prefix == "/usr"
      def default_gem_home = system? ? "/var/lib/gems/#{version}" : folders("lib/ruby/gems/#{version}").first

      def user_gem_home
        home = ENV.fetch("HOME", "/")
        base = File.exist?("#{home}/.gem") ? "#{home}/.gem" : "#{ENV.fetch("XDG_DATA_HOME", "#{home}/.local/share")}/gem"
        "#{base}/ruby/#{version}"
      end

      def standard_gem_homes
        [user_gem_home, *([default_gem_home, "/usr/local/lib/ruby/gems/#{version}"] if system?),
         *folders("lib{,/#{ARCHITECTURE}}/ruby/gems/#{version}", "share/rubygems-integration/{#{version},all}",
                  "lib/#{ARCHITECTURE}/rubygems-integration/#{version}")]
      end
    end
  end
end

Primitive.autoload_embedded(RVM, :Discovery, "core/loading/discovery.rb")
RVM::Installation.adopt(*RVM::Packed.installation) if defined?(RVM::Packed)
