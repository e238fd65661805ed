# From the name in a `require` to a file, as the executable will find it.

module RVM
  module Packer
    class Resolver
      attr_reader :project, :gems, :library

      def initialize(project, gems, library)
        @project = project
        @gems = gems
        @library = library
        @load_path = project.fixed_load_path.dup
      end

      def owner_of(path) = @gems.package_of(path) || (@library.holds?(path) ? @library : @project)
      def own?(path) = owner_of(path).equal?(@project)
      def on_load_path?(path) = @load_path.any? { |folder| Packer.inside?(path, folder) }
      def found?(name) = builtin?(name) || !locate(name).nil?

      # A folder that the program does not derive from its own place has to be named in the executable.
      def extend_load_path(folder, is_anchored)
        return if !File.directory?(folder) || folders.include?(folder)

        @load_path.unshift(folder)
        @project.fixed_load_path.unshift(folder) unless is_anchored
      end

      def builtin?(name)
        stem = name.delete_suffix(".rb").delete_suffix(".so")
        return true if name.start_with?("enc/") || (stem == "bundler/setup" && @gems.bundle)
        return true if !name.start_with?("/") && %w[.rb .so].any? { |ending| LoadLists.listed?(stem + ending) }

        feature = Features.builtin_named(name)
        !feature.nil? && @gems.builtin_serves?(feature)
      end

      # It may add a gem.
      def resolve(reference, name)
        return resolve_for_load(reference, name) if reference.load?
        return from_working_folder(reference, name) { |path| locate(path) } if name.start_with?("./", "../")

        path = locate(name)
        return path if name.start_with?("/")

        has_new_gem = path ? @library.standard?(path) && @gems.update_default(name) : @gems.provide(name)
        has_new_gem ? locate(name) : path
      end

      # Among the gems that have been chosen.
      def locate(name)
        files = name.end_with?(".rb", ".so") ? [name, "#{name}.rb"] : ["#{name}.rb", "#{name}.so"]
        return files.find { |file| Primitive.loadable?(file) } if name.start_with?("/")

        in_folders(files[0]) || in_folders(files[1])
      end

      # For a name that is known only in part, without its ending.
      def patterns_for(stem)
        return ["#{PathExpression.pattern_for(File.absolute_path(stem))}.rb"] if stem.start_with?("/")

        first_part = stem[%r{\A[^/]*}]
        @gems.provide(first_part) unless locate(first_part)
        folders.map { |folder| "#{PathExpression.pattern_for("#{folder}/#{stem}")}.rb" }
      end

      private

      def folders = @load_path + @gems.folders + @library.folders

      def in_folders(file)
        folder = Primitive.first_folder_with(folders, file)
        File.absolute_path(file, folder) if folder
      end

      # Many a method is called `load`, so this takes only what looks like a source file.
      def resolve_for_load(reference, name)
        return unless name.end_with?(".rb", ".rake") || (name.start_with?("/") && ruby_command?(name))
        return (name if Primitive.loadable?(name)) if name.start_with?("/")

        on_path = in_folders(name) unless name.start_with?(".")
        on_path || from_working_folder(reference, name) { |path| path if Primitive.loadable?(path) }
      end

      def ruby_command?(path) = File.file?(path) && File.binread(path, 80).to_s.match?(/\A#!.*(ruby|rvm)/)

      def from_working_folder(reference, name)
        path = yield File.absolute_path(name) if reference.is_own
        @project.use_working_folder if path
        path
      end
    end
  end
end
