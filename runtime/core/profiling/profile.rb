# What the profiler found in one process, ready for a report.

module RVM
  class Profile
    KINDS = %w[interpreted compiled core extension GC JIT].freeze
    # Time of these kinds is not that of the method which happened to be running, so it gets a frame of its own.
    OVERHEADS = { "GC" => "(garbage collection)", "JIT" => "(JIT)" }.freeze

    Frame = Struct.new(:name, :path, :line) do
      def to_s = path ? "#{name} (#{path}:#{line})" : name
    end
    Stack = Struct.new(:frames, :kind, :samples, :seconds) # The outermost frame comes first.

    def self.report(path, methods, stacks)
      profile = new(methods, stacks)
      path.empty? ? STDERR.write(Summary.new(profile).text) : add_to_file(path, profile)
    rescue SystemCallError, IOError => e
      STDERR.write("rvm: cannot write the profile: #{e.message}\n") unless path.empty? || STDERR.closed?
    end

    # The processes of one command share a file.
    def self.add_to_file(path, profile)
      File.open(path, File::RDWR | File::CREAT, binmode: true) do |file|
        file.flock(File::LOCK_EX)
        data = Speedscope.new(file.read.force_encoding(Encoding::UTF_8).scrub)
        data.add(profile)
        file.rewind
        file.truncate(file.write(path.end_with?(".json") ? data.text : FlameGraph.page(data.text)))
      end
    end

    attr_reader :title, :stacks

    def initialize(methods, stacks)
      @title = "#{readable($PROGRAM_NAME.to_s)} (process #{Process.pid})"
      unique = Hash.new { |all, frame| all[frame] = frame }
      frames = methods.map { |name, path, line| unique[Frame.new(readable(name), path && readable(path), line)] }
      @stacks = stacks.map do |indexes, number, samples, seconds|
        kind = KINDS[number]
        chain = indexes.map { |index| frames[index] }
        chain << unique[Frame.new(OVERHEADS.fetch(kind, "(loading and ending)"))] if OVERHEADS.key?(kind) || chain.empty?
        Stack.new(chain, kind, samples, seconds)
      end
    end

    def seconds = @stacks.sum(0.0, &:seconds)

    private

    def readable(text) = text.dup.force_encoding(Encoding::UTF_8).scrub
  end
end

Primitive.autoload_embedded(RVM::Profile, :FlameGraph, "core/profiling/flame_graph.rb")
Primitive.autoload_embedded(RVM::Profile, :Speedscope, "core/profiling/speedscope.rb")
Primitive.autoload_embedded(RVM::Profile, :Summary, "core/profiling/summary.rb")
