# The shared libraries that the runtime and the packed extensions need, and that a bare Debian root lacks.

module RVM
  module Packer
    class SharedLibraries
      OF_GLIBC = /\A(ld-linux.*|lib(c|m|mvec|dl|rt|pthread|util|resolv|anl))\.so\.\d+\z/
      # Debian cannot run dpkg, apt or its shell without these.
      ESSENTIAL = %w[libbz2.so.1.0 libcrypt.so.1 libgcc_s.so.1 libgmp.so.10 liblzma.so.5 libstdc++.so.6 libtinfo.so.6
                     libz.so.1 libzstd.so.1].freeze

      attr_reader :preloads, :notes

      # `opened_names` are those that FFI or Fiddle may be given.
      def initialize(contents, opened_names)
        @notes = []
        @of_runtime = needed_by(Primitive.own_executable)
        opened = opened_names.flat_map { [_1, "lib#{_1}.so"] }.to_h { [_1, installed(_1)] }.compact
        objects = (contents.shared_objects.sort | opened.values).select { Primitive.needed_libraries(_1) }
        needed = objects.reverse.map { needed_by(_1) }
        @loaded_later = Primitive.late_libraries.merge(opened, *needed).except(*@of_runtime.keys)
        @loaded_later.each { |name, path| contents.add_file(LIBRARY_PREFIX + name, path) }
        @preloads = @of_runtime.values.map { File.binread(_1) }
        @has_extensions = !objects.empty?
      end

      def extensions? = @has_extensions
      def names = (@of_runtime.keys + @loaded_later.keys).sort

      private

      def everywhere?(name) = name.match?(OF_GLIBC) || ESSENTIAL.include?(name)

      def installed(name)
        return if everywhere?(File.basename(name)) || (name.include?("/") && !name.start_with?("/"))

        @folders ||= [*ENV.fetch("LD_LIBRARY_PATH", "").split(":"), "/usr/local/lib", system_folder, "/usr/lib"]
        path = @folders.map { File.absolute_path(name, _1) }.find { File.file?(_1) && Primitive.needed_libraries(_1) }
        path unless !path || File.basename(Packer.real(path)).match?(OF_GLIBC)
      end

      def system_folder = File.dirname(Packer.real(Primitive.dynamic_loader))

      # From names to paths, in the loader's order.
      def needed_by(object)
        paths = nil
        found = {}
        pending = Primitive.needed_libraries(object)
        while (name = pending.shift)
          next if found.key?(name) || everywhere?(name)

          path = (paths ||= ask_loader(object))[name]
          next @notes |= ["#{Packer.shown(object)} needs #{name}, which is not installed"] unless path

          found[name] = path
          pending.concat(Primitive.needed_libraries(path) || [])
        end
        found
      end

      # It knows its own rules, and runs none of the object's code when it is asked like this.
      def ask_loader(object)
        variables = { "LD_TRACE_LOADED_OBJECTS" => "1", "LD_PRELOAD" => nil, "LD_AUDIT" => nil }
        listing = IO.popen([variables, Primitive.dynamic_loader, object], in: File::NULL, err: File::NULL, &:read)
        listing.scan(/^\t(\S+) => (.+) \(0x\h+\)$/).to_h
      end
    end
  end
end
