# Starting, signalling and waiting for processes.
module Process
  class << self
    def spawn(*arguments) = RVM::Launch.new(arguments).spawn
    def exec(*arguments) = RVM::Launch.new(arguments).exec
    def exit(...) = Kernel.exit(...)
    def exit!(...) = Kernel.exit!(...)
    def abort(...) = Kernel.abort(...)
    def last_status = $?

    def fork(&block)
      child = Primitive.to_long(Process._fork)
      return child unless child == 0

      RVM::Shutdown.exit_after(&block) if block
    end
  end

  module_function

  def wait(child = -1, flags = nil)
    status = Status.wait(child, flags)
    Primitive.raise_errno(Primitive.get_ivar(status, :@__errno), "") if status&.pid == -1
    Primitive.set_child_status(status)
    status&.pid
  end

  def wait2(child = -1, flags = nil) = (changed = Process.wait(child, flags)) && [changed, $?]
  alias waitpid wait
  alias waitpid2 wait2
  module_function :waitpid, :waitpid2

  def waitall
    results = []
    results << Process.wait2 while true
  rescue Errno::ECHILD
    results
  end

  def detach(child)
    child = Primitive.to_long(child)
    waiter = Waiter.start do
      status = Status.wait(child)
      status.pid == -1 ? status.tap { Primitive.set_ivar(status, :@__pid, child) } : status
    end
    waiter[:pid] = child
    waiter
  end

  def kill(signal, first, *others)
    number = Primitive.signal_to_send(signal)
    [first, *others].each { |id| Primitive.send_signal(number.abs, number < 0 ? -Primitive.to_long(id) : id) }.size
  end

  def daemon(keeps_directory = nil, keeps_streams = nil)
    [keeps_directory, keeps_streams].each do |flag|
      raise ArgumentError, "expected true or false: #{flag.inspect}" if flag && flag != true
    end
    Kernel.exit!(0) if Primitive.fork_successor != 0
    Process.setsid
    Dir.chdir("/") unless keeps_directory
    RVM::Processes.silence_standard_streams unless keeps_streams
    0
  end

  def times = Tms.new(*Primitive.processor_times)
  def argv0 = RVM::Processes.script_name
  def maxgroups = RVM::Processes.group_limit || 65_536
  def getrlimit(resource) = Primitive.get_limits(RVM::Processes.resource(resource))

  def setrlimit(resource, soft, hard = soft)
    Primitive.set_limits(RVM::Processes.resource(resource), RVM::Processes.limit(soft), RVM::Processes.limit(hard))
  end

  def maxgroups=(count)
    raise ArgumentError, "maxgroups #{count} should be positive" unless (count = Primitive.to_long(count)) > 0

    RVM::Processes.group_limit = [count, 65_536].min
  end

  def warmup
    GC.start
    true
  end
end

module RVM
  module Processes
    class << self
      attr_accessor :group_limit, :script_name

      def reap(child, waits) = Primitive.set_child_status(Process::Status.wait(child, waits ? 0 : Process::WNOHANG))
      def resource(given) = named(given, "RLIMIT_", "name")
      def limit(given) = named(given, "RLIM_", "value")

      def silence_standard_streams
        File.open(File::NULL, "r+") do |null|
          3.times { |standard| Primitive.replace_descriptor(null.fileno, standard) }
        end
      end

      private

      def named(given, prefix, role)
        name = Primitive.symbol?(given) ? given.name : Primitive.try_to_str(given)
        return Primitive.to_int(given) unless name

        constant = "#{prefix}#{name}".to_sym
        raise ArgumentError, "invalid resource #{role}: #{name}" unless Process.constants.include?(constant)

        Process.const_get(constant)
      end
    end
  end
end
