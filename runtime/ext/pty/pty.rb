# Pseudo-terminals, and programs that run on one.

module PTY
  class ChildExited < RuntimeError
    attr_reader :status
  end

  def spawn(*arguments)
    command = arguments.reject { |argument| Primitive.hash?(argument) }
    arguments.insert([arguments.size, 1].min, ENV.fetch("SHELL", "/bin/sh")) if command.empty?
    session = RVM::Terminals.start(RVM::Launch.new(arguments))
    return session unless block_given?

    child = session[2]
    begin
      yield session
    ensure
      RVM::Terminals.abandon(child)
    end
    nil
  end
  alias getpty spawn
  module_function :spawn, :getpty

  def self.open
    master, slave, path = Primitive.open_terminal
    ends = [RVM::Terminals.stream(IO, master, "r+", "masterpty:#{path}"), RVM::Terminals.stream(File, slave, "r+", path)]
    return ends unless block_given?

    begin
      yield ends.dup
    ensure
      ends.each(&:close)
    end
  end

  def self.check(child, raises = false)
    _, status = Process.wait2(child, Process::WNOHANG | Process::WUNTRACED)
    return status unless status && raises

    state = %w[signaled stopped exited].find { |name| status.public_send(:"#{name}?") }
    error = ChildExited.new("pty - #{state}: #{status.pid}")
    error.instance_variable_set(:@status, status)
    raise error
  rescue Errno::ECHILD
    nil
  end
end

module RVM
  module Terminals
    class << self
      def stream(type, descriptor, mode, path)
        type.for_fd(descriptor, mode, path: path).tap { |io| io.sync = mode != "r" }
      end

      # What the program writes, what it reads, and its id.
      def start(launch)
        master, slave, path = Primitive.open_terminal
        child = launch.spawn_on_terminal(slave)
        [stream(File, master, "r", path), stream(File, Primitive.copy_descriptor(master), "w", path), child]
      ensure
        [slave, (master unless child)].compact.each { |descriptor| Primitive.close_descriptor(descriptor) }
      end

      # Leaves no zombie, and leaves `$?` alone.
      def abandon(child)
        Process.detach(child) unless Process::Status.wait(child, Process::WNOHANG)
      end
    end
  end
end
