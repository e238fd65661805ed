# The machine code that goes in: that of a training run, or of a store that -j:store names.

module RVM
  module Packer
    class Training
      # It runs in the training process and in its forks, and lists what they have required.
      RECORDER = <<~'RUBY'.freeze
        earlier = $LOADED_FEATURES.dup
        first_process = Process.pid
        at_exit do
          is_orderly = [NilClass, SystemExit, SignalException].any? { _1 === $! }
          File.binwrite("#{__dir__}/failed", "") if !is_orderly && Process.pid == first_process
          loaded = $LOADED_FEATURES - earlier - [__FILE__]
          File.binwrite("#{__dir__}/loaded", loaded.map { "#{_1}\0".b }.join, mode: "a")
        end
      RUBY

      attr_reader :loaded_files, :code_size, :notes

      def initialize(request, gemfile)
        @request = request
        @gemfile = gemfile
        @loaded_files = []
        @notes = []
      end

      def add_to(contents)
        return add_store(contents, @request.store) if @request.store && !@request.trains
        return unless @request.trains

        require "tmpdir"
        Dir.mktmpdir("rvm-training") do |folder|
          store = @request.store || "#{folder}/store"
          run_script(Packer.real(folder), store)
          add_store(contents, store)
        end
      end

      private

      def run_script(folder, store)
        File.write("#{folder}/recorder.rb", RECORDER)
        status = wait_for(Process.spawn(variables, Primitive.own_executable, *command_line(folder, store)))
        raise Failure, "the training run failed" if File.exist?("#{folder}/failed")
        raise Failure, "the training run was killed, or left by exit! or exec" unless File.exist?("#{folder}/loaded")

        @notes << "the training run ended with status #{status.exitstatus}" if status.exitstatus&.positive?
        paths = File.read("#{folder}/loaded").split("\0")
        @loaded_files = paths.select { _1.start_with?("/") && File.file?(_1) }.uniq.sort
      end

      # The executable will not heed these.
      def variables = { "RUBYOPT" => nil, "RVMOPT" => nil, "RUBYLIB" => nil, "BUNDLE_GEMFILE" => @gemfile }

      def command_line(folder, store)
        libraries = [*("bundler/setup" if @gemfile), "#{folder}/recorder.rb", *@request.libraries]
        [*@request.settings, "-j:train", "-j:store=#{store}", *@request.load_paths.map { "-I#{_1}" },
         *libraries.map { "-r#{_1}" }, "--", @request.script, *@request.arguments]
      end

      # Ctrl-C is how a server's training ends.
      def wait_for(child)
        handler = trap("INT") { nil }
        Process.wait2(child)[1]
      ensure
        trap("INT", handler)
      end

      def add_store(contents, store)
        paths = Primitive.shippable_entries(File.expand_path(store))
        raise Failure, paths if String === paths
        raise Failure, "#{store} holds no machine code of this rvm: add -j:train" if paths.empty? && !@request.trains

        contents.add_text(STORE_PREFIX, "") # Even an empty store keeps the executable from compiling.
        paths.each { |path| contents.add_file(STORE_PREFIX + File.basename(path), path) }
        @code_size = paths.sum { File.size(_1) }
      end
    end
  end
end
