# require and load.

module RVM
  module Features
    SOURCE = ".rb".freeze
    BINARY = ".so".freeze
    PRISM = "prism/prism".freeze
    DEBUGGER = "debug/debug.so".freeze # Built in, although its gem may ask for it by its path.

    # Installed files that were written for another Ruby, and the file of ext/adapters that runs after each.
    ADAPTERS = {
      "/bootsnap.rb" => "bootsnap",
      "/bundler/cli.rb" => "bundler_cli",
      "/bundler/rubygems_integration.rb" => "bundler",
      "/debug/session.rb" => "debug",
      "/did_you_mean/core_ext/name_error.rb" => "did_you_mean",
      "/irb/ruby-lex.rb" => "irb",
      "/method_source/code_helpers.rb" => "method_source",
      "/drb/drb.rb" => "drb",
      "/minitest.rb" => "minitest",
      "/optparse.rb" => "optparse",
      "/pry/version.rb" => "pry",
      "/racc/statetransitiontable.rb" => "racc",
      "/rails/generators/app_base.rb" => "rails_generators",
      "/rubygems/commands/environment_command.rb" => "gem_environment",
      "/test/unit/fault-location-detector.rb" => "test_unit"
    }.freeze

    # The same, for the adapters that have to run first.
    EARLY_ADAPTERS = { "/debug_inspector.rb" => "debug_inspector", "/power_assert/context.rb" => "power_assert" }.freeze

    # Parts that CRuby has of libraries that are built in as a whole.
    PARTS = { "date_core" => "date", "json/ext/generator" => "json", "json/ext/parser" => "json" }.freeze

    @loading = {} # From a path to the thread or fiber that is running it.
    # In a packed executable, where "./file" is looked for first: the packed folder that stands for the packer's own.
    @working_folder = (Packed.working_folder if defined?(RVM::Packed))

    class << self
      # For a built-in feature that adapts the installed library of the same name, which it hides.
      def require_hidden(name)
        file = name + SOURCE
        add_folders_for([file], search(file)) or Gems.start_rubygems.__send__(:gem, name)
        require(search(file) || missing(name, Installation.advice))
      end

      def require(name)
        return false if LoadLists.satisfied?(name) || name.start_with?("enc/") # Every encoding is built in.

        Preloaded.start_owner_of(name)

        if loaded_from_path?(name) || provided?(name, path = resolve(name))
          LoadLists.note_satisfied(name) unless name.start_with?(".", "~")
          return false
        end

        unless explicit?(name) || path&.start_with?("<internal:")
          folder_count = LoadLists.path.size
          return Gems.start_rubygems.__send__(:require, name) unless add_folders_for(file_names(name), path)

          path = resolve(name) unless LoadLists.path.size == folder_count
        end
        path = for_installed_series(name) || path if !path || path.end_with?(BINARY)
        missing(name, advice_for(name)) unless path
        exclusively(path) do
          next false if LoadLists.listed?(path)

          run(path)
          raise "$LOADED_FEATURES is frozen; cannot append feature" if LoadLists.features.frozen?

          LoadLists.features << path
          true
        end
      end

      def load(name, wrap)
        path = explicit?(name) ? expand(name) : search(name) || packed_copy(name) || name
        missing(name) unless Primitive.loadable?(path)
        wrapper = Module === wrap && !(Class === wrap) ? wrap : Module.new if wrap
        Primitive.load_file(path, wrapper, wrap ? Primitive.main_object.clone.extend(wrapper) : Primitive.main_object)
        true
      end

      # Whether requiring it now would run it, or wait for another thread that is doing so.
      def pending?(name)
        return false if Preloaded.unavailable?(name)
        return true if unheard_of?(name)
        return false if loaded_from_path?(name)

        path = resolve(name)
        !provided?(name, path) && !Primitive.loading_here?(@loading[path])
      end

      def resolve(name)
        return "<internal:#{DEBUGGER}>" if name.end_with?(DEBUGGER)

        feature = builtin(name) unless explicit?(name)
        return "<internal:#{feature}>" if feature

        first, second = file_names(name)
        locate(first) || (locate(second) if second)
      end

      # The library inside rvm that has this name, whether or not it may serve.
      def builtin_named(name)
        stem = name.delete_suffix(SOURCE).delete_suffix(BINARY)
        [PARTS.fetch(stem, stem), name].find { |candidate| Primitive.builtin_feature?(candidate) }
      end

      def missing(name, advice = nil)
        error = LoadError.new("cannot load such file -- #{name}#{advice}")
        error.instance_variable_set(:@path, name)
        error.instance_variable_set(:@corrections, []) if advice # The name is right, so did_you_mean need not guess.
        raise error
      end

      private

      def explicit?(name) = name.start_with?("/", "./", "../", "~")

      def advice_for(name)
        return " (CRuby keeps it in its executable: `gem install prism` builds one for rvm)" if name == PRISM

        Installation.advice unless explicit?(name)
      end

      # In the order in which they are looked for, each along the whole load path.
      def file_names(name)
        return [name] if name.end_with?(SOURCE)

        name.end_with?(BINARY) ? [name, name + SOURCE] : [name + SOURCE, name + BINARY]
      end

      def expand(file) = packed_copy(file) || File.expand_path(file)

      def packed_copy(file)
        path = File.expand_path(file, @working_folder) if @working_folder
        path if path && Primitive.loadable?(path)
      end

      def builtin(name)
        feature = builtin_named(name)
        feature if feature && (LoadLists.path.empty? || BuiltinGems.serves?(feature))
      end

      def locate(file)
        return search(file) unless explicit?(file)

        path = expand(file)
        path if Primitive.loadable?(path) || LoadLists.loaded?(path)
      end

      # A precompiled gem has a folder for each series of Ruby, and picks one by RUBY_VERSION. Some look first whether
      # it is there, and then leave the folder out.
      def for_installed_series(name)
        folder, slash, file = name.delete_suffix(BINARY).rpartition("/")
        return if slash.empty? || name.end_with?(SOURCE)

        parent = folder.sub(%r{(\A|/)#{Regexp.escape(Ruby::VERSION[/\A\d+\.\d+/])}\z}o, "")
        return if parent == folder && (explicit?(name) || locate("#{folder}/#{file}#{BINARY}"))

        locate("#{parent}#{"/" unless parent.empty?}#{Installation.series}/#{file}#{BINARY}") if Installation.series
      end

      # `found` is what $LOAD_PATH has for the files so far. False if RubyGems has to choose a gem for them.
      def add_folders_for(files, found)
        return true if found && !@uses_installation

        @uses_installation = true
        unless found&.end_with?(files[0]) || Installation.make_available(files[0]) || found
          return Gems.provide(files) unless files[1] && Installation.make_available(files[1])
        end
        return true if Gems.updated_defaults.empty?

        search(files[0]) != "#{Installation.standard_library}/#{files[0]}" || Gems.update(files)
      end

      def search(file)
        directory = Primitive.first_folder_with(LoadLists.directories, file)
        File.expand_path(file, directory) if directory
      end

      # These two spare most calls a search of the disk.
      def loaded_from_path?(name) = !explicit?(name) && LoadLists.listed_on_path?(source_name(name))

      def unheard_of?(name)
        return false if LoadLists.may_list?(name) || name.end_with?(DEBUGGER) || builtin(name)

        stem = LoadLists.stem_of(name)
        @loading.keys.none? { |path| LoadLists.stem_of(path) == stem }
      end

      def source_name(name) = name.end_with?(SOURCE, BINARY) ? name : name + SOURCE

      # A feature also counts as loaded under its bare name.
      def provided?(name, path)
        return true if path && LoadLists.loaded?(path)

        file = source_name(name)
        spellings = path && !path.end_with?(BINARY) ? [file] : [file, name + BINARY, name]
        spellings.any? { |spelling| LoadLists.listed?(spelling) }
      end

      def run(path)
        return run_builtin(path[10...-1]) if path.start_with?("<internal:")
        return Primitive.load_extension(path, Installation.series) if path.end_with?(BINARY)

        adapt(path, EARLY_ADAPTERS)
        Primitive.load_file(path, nil, Primitive.main_object)
        adapt(path, ADAPTERS)
      rescue LoadError => e
        # Libraries that can do without Prism rescue this, and then ask whether the module is defined.
        Object.__send__(:remove_const, :Prism) if e.path == PRISM && path.end_with?("/prism.rb") && defined?(::Prism)
        raise
      end

      def adapt(path, adapters)
        adapters.each { |ending, name| Primitive.load_builtin_feature("adapters/#{name}") if path.end_with?(ending) }
      end

      def run_builtin(feature)
        Primitive.load_builtin_feature(feature)
        BuiltinGems.note_loaded(feature) unless LoadLists.path.empty?
      end

      def warn_of_circle(path)
        callers = Primitive.caller_locations(0).reverse.map { |place| "\n\tfrom #{place}" }
        Primitive.warn("loading in progress, circular require considered harmful - #{path}#{callers.join}")
      end

      def exclusively(path)
        while (loader = @loading[path])&.alive?
          if Primitive.loading_here?(loader)
            warn_of_circle(path) if $VERBOSE
            return false
          end
          Primitive.sleep_for(0.001)
        end
        begin
          @loading[path] = Primitive.current_loader
          yield
        ensure
          @loading.delete(path)
        end
      end
    end
  end
end
