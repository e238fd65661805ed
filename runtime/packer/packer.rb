# `rvm --compile`: finds what a script needs, and writes it with the runtime as one executable.

module RVM
  module Packer
    # Its message is for the user.
    class Failure < StandardError; end

    ROOT, COMMAND_ENTRY, MANIFEST_ENTRY, LIBRARY_PREFIX, STORE_PREFIX = Primitive.packed_names
    GEM_HOME = "#{ROOT}/gems".freeze

    Request = Struct.new(:output, :script, :arguments, :includes, :load_paths, :libraries, :settings, :trains, :store,
                         keyword_init: true)

    def self.run(fields)
      $VERBOSE = nil # What the gems' own files would warn of is no concern of the packer's.
      Encoding.default_external = Encoding::UTF_8
      puts Job.new(Request.new(**fields)).run
    rescue Failure, SystemCallError => e
      abort e.message.gsub(/^/, "rvm: ")
    end

    def self.inside?(path, folder) = path.start_with?(folder.end_with?("/") ? folder : "#{folder}/")
    def self.shown(path) = path.delete_prefix("#{Dir.pwd}/")
    def self.real(path) = Primitive.real_path(File.expand_path(path))

    # Those below a folder, by their paths from it. Links are followed, but not in a circle.
    def self.files_in(folder, visited = [])
      return [] if !File.directory?(folder) || visited.include?(real(folder))

      Dir.children(folder).sort.flat_map do |name|
        path = File.join(folder, name)
        next [name] if File.file?(path)

        Secrets.folder?(name) ? [] : files_in(path, [*visited, real(folder)]).map { |inner| "#{name}/#{inner}" }
      end
    end

    # One run of the packer.
    class Job
      def initialize(request)
        @request = request
        @contents = Contents.new
      end

      # Returns the summary.
      def run
        check_request
        @script = Packer.real(@request.script)
        @gemfile = Bundle.gemfile_for(@script)
        @training = Training.new(@request, @gemfile)
        @training.add_to(@contents)
        search
        add_files
        @shared = SharedLibraries.new(@contents, @search.opened_libraries.sort)
        write
        Summary.new(@request.output, @resolver, @search, @shared, @training).to_s
      end

      private

      def check_request
        output = @request.output
        raise Failure, "cannot read the script #{@request.script}" unless Primitive.loadable?(@request.script)
        raise Failure, "cannot write #{output}: it is not a file" if File.exist?(output) && !File.file?(output)
        raise Failure, "cannot write #{output}: there is no such folder" unless File.directory?(File.dirname(output))
        raise Failure, "cannot write #{output}: it is the script" if File.identical?(output, @request.script)
        raise Failure, Installation.problem if Installation.problem
      end

      # A choice of gem that proves wrong is made again, with the requirement that it failed.
      def search
        @bundle = Bundle.new(@gemfile) if @gemfile
        requirements = Hash.new { |all, name| all[name] = [] }
        loop do
          catch(GemSet::CHOOSE_AGAIN) do
            @project = Project.new(@request, @script, @gemfile)
            @gems = GemSet.new(@bundle, requirements)
            @library = Library.new
            @resolver = Resolver.new(@project, @gems, @library)
            @search = Search.new(@resolver, @training.loaded_files)
            return @search.run(@script, @request.libraries)
          end
        end
      end

      def add_files
        @project.add_to(@contents)
        @library.add_to(@contents, whole: @search.uses_library?)
        @gems.add_to(@contents, with_defaults: @search.uses_library?)
        @contents.add_text(COMMAND_ENTRY, [*@request.settings, packed_path(@script)].join("\0"))
        @contents.add_text(MANIFEST_ENTRY, Marshal.dump(without_sharing(manifest)))
        raise Failure, "cannot write #{@request.output}: the program needs it" if @contents.has?(@request.output)
      end

      def packed_path(path) = @resolver.owner_of(path).packed_path(path)

      # For core/loading/packed.rb.
      def manifest
        load_path = @project.fixed_load_path | @gems.folders
        {
          installation: [Library::PREFIX, Installation.version, @library.packed_folders, GEM_HOME],
          load_path: load_path.map { |folder| packed_path("#{folder}/").chomp("/") },
          versions: @gems.versions_for_builtins,
          gems: @gems.packages.to_h { |package| [package.name, package.packed_root(@project)] },
          bundle: (bundle_description if @bundle),
          working_folder: @project.working_folder && @project.packed_path(@project.working_folder),
          libraries: @request.libraries
        }
      end

      def bundle_description
        [@project.packed_path(File.dirname(@gemfile)), @bundle.features_by_groups { |name| @resolver.found?(name) }]
      end

      # Marshal would record which objects happen to be the same.
      def without_sharing(value)
        case value
        when Array then value.map { without_sharing(_1) }
        when Hash then value.to_h { |key, item| [without_sharing(key), without_sharing(item)] }
        when String then String.new(value, encoding: Encoding::UTF_8)
        else value
        end
      end

      # An earlier executable stays until the new one is whole.
      def write
        runtime = File.binread("/proc/self/exe")
        bytes = Primitive.assemble_executable(runtime, @shared.preloads, @contents.entries, @shared.extensions?)
        draft = "#{@request.output}.#{Process.pid}.part"
        File.open(draft, File::WRONLY | File::CREAT | File::EXCL, 0o777, binmode: true) do |file|
          file.write(bytes)
          file.close
          File.rename(draft, @request.output)
        ensure
          File.unlink(draft) if File.exist?(draft)
        end
      end
    end
  end
end

%w[bundle contents gem_set library package path_expression problems project reference resolver search secrets
   shared_libraries summary training].each { |name| Primitive.load_embedded("packer/#{name}.rb") }
