# The methods of Dir that yield.
class Dir
  include Enumerable
  Primitive.define_directory(self)

  class << self
    def open(path, encoding: nil)
      directory = new(path, encoding: encoding)
      return directory unless block_given?

      begin
        yield directory
      ensure
        directory.close
      end
    end

    def foreach(path, **options, &block)
      return to_enum(:foreach, path, **options) unless block

      self.open(path, **options) { |directory| directory.each(&block) }
      nil
    end

    def each_child(path, **options, &block)
      return to_enum(:each_child, path, **options) unless block

      self.open(path, **options) { |directory| directory.each_child(&block) }
      nil
    end

    def home(user = nil) = Primitive.home_directory(user || "")
    def exist?(path) = File.directory?(path)

    def chdir(path = nil)
      path = Primitive.to_path(path || ENV["HOME"] || ENV["LOGDIR"] || raise(ArgumentError, "HOME/LOGDIR not set"))
      return RVM::WorkingDirectory.change { Primitive.change_directory(path) } unless block_given?

      RVM::WorkingDirectory.visit(-> { Primitive.change_directory(path) }, pwd) { yield path }
    end

    def fchdir(descriptor)
      change = -> { Primitive.change_directory_to_descriptor(descriptor) }
      block_given? ? RVM::WorkingDirectory.visit(change, Dir.new(".")) { yield } : RVM::WorkingDirectory.change(&change)
    end

    def glob(patterns, positional_flags = 0, flags: positional_flags, base: nil, sort: true, &block)
      paths = Primitive.glob(patterns, flags, Dir === base ? base.path : base, Primitive.to_boolean(sort, :sort))
      return paths unless block

      paths.each(&block)
      nil
    end

    def [](*patterns, base: nil, sort: true) = glob(patterns.size == 1 ? patterns[0] : patterns, base: base, sort: sort)
  end

  def chdir(&block) = Dir.fchdir(fileno, &block)

  def each
    return to_enum(:each) unless block_given?

    Primitive.directory_rewind(self)
    while (name = Primitive.directory_next(self, true))
      yield name
    end
    self
  end

  def each_child
    return to_enum(:each_child) unless block_given?

    Primitive.directory_rewind(self)
    while (name = Primitive.directory_next(self, false))
      yield name
    end
    self
  end
end

module RVM
  # The process has one working directory, so only one thread at a time may be visiting another.
  module WorkingDirectory
    class << self
      def change
        check_thread
        Primitive.warn("conflicting chdir during another chdir block\n#{@place}warning: here") if @visitor
        yield
      end

      # `home` is the path or the Dir to come back to.
      def visit(change, home)
        check_thread
        change.call
        outer = @visitor
        begin
          @place = place_of_caller unless outer
          @visitor = Thread.current
          yield
        ensure
          @visitor = outer
          come_back(home)
        end
      end

      private

      def place_of_caller
        location = caller_locations(0, 1)[0]
        "#{location.path}:#{location.lineno}: " if location
      end

      def come_back(home)
        return Primitive.change_directory(home) if Primitive.string?(home)

        Primitive.change_directory_to_descriptor(home.fileno)
        home.close
      end

      def check_thread
        raise "conflicting chdir during another chdir block" if @visitor && @visitor != Thread.current
      end
    end
  end
end
