# The program's own files: those that it requires, and those that --include names. They keep their places in relation to
# each other, below the innermost folder that holds them all.

module RVM
  module Packer
    class Project
      FOLDER = "#{ROOT}/app".freeze

      # Those folders of the load path that the program does not derive from its own place.
      attr_reader :fixed_load_path
      # The packer's, if the program names a source by its path from there.
      attr_reader :working_folder
      attr_reader :included, :withheld, :named_secrets

      def initialize(request, script, gemfile)
        @output = request.output
        @script = script
        @files = {}
        @folders = gemfile ? [File.dirname(gemfile)] : []
        @fixed_load_path = request.load_paths.map { Packer.real(_1) }.select { File.directory?(_1) }
        @withheld = []
        @named_secrets = []
        given_script = File.expand_path(request.script)
        @included = request.includes.flat_map { |pattern| files_for(pattern) }.map { beside(given_script, _1) }.uniq
        @included.each { add(_1) }
      end

      def files = @files.keys.sort

      def add(path)
        @files[path] = true
      end

      # It has to have a place, although it may hold no file.
      def add_folder(folder) = @folders << folder

      def use_working_folder
        @working_folder = Dir.pwd
      end

      # Whether a file that was loaded in training is the program's, and not such as its user's settings.
      def surrounds?(path)
        folder = common_folder([File.dirname(@script), *@folders, *files.map { File.dirname(_1) }])
        folder != "/" && Packer.inside?(path, folder) && !path.delete_prefix(folder).include?("/.")
      end

      def packed_path(path) = FOLDER + path.delete_prefix(root.chomp("/"))
      def add_to(contents) = files.each { |path| contents.add_file(packed_path(path), path) }

      private

      def root
        @root ||= common_folder([*files.map { File.dirname(_1) }, *@folders, *@fixed_load_path, *@working_folder])
      end

      def common_folder(folders)
        common = folders[0] || "/"
        common = File.dirname(common) until folders.all? { |folder| Packer.inside?("#{folder}/", common) }
        common
      end

      # The script knows itself by its real path, so the links that lead to both are resolved. Any other stays a folder.
      def beside(script, path)
        shared = common_folder([File.dirname(script), File.dirname(path)])
        File.join(Packer.real(shared), path.delete_prefix(shared))
      end

      # A secret goes in only if the pattern is its very name.
      def files_for(pattern)
        if File.file?(pattern)
          @named_secrets << pattern if Secrets.file?(pattern, pattern)
          return [File.expand_path(pattern)]
        end
        secrets, plain = matches(pattern).partition { |path| Secrets.file?(path, Packer.shown(path)) }
        @withheld |= secrets
        return plain.map { File.expand_path(_1) } unless plain.empty?

        raise Failure, "--include=#{pattern} matches no file" if secrets.empty?

        raise Failure, "--include=#{pattern} matches only secrets, such as #{secrets[0]}"
      end

      # A folder that the pattern names stands for all that is in it.
      def matches(pattern)
        pattern = "#{PathExpression.pattern_for(pattern.chomp("/"))}/**/*" if File.directory?(pattern)
        Dir.glob(pattern).select { |path| File.file?(path) && !File.identical?(path, @output) }
      end
    end
  end
end
