# How a child process ended or stopped.
class Process::Status
  class << self
    undef_method :new

    def wait(child = -1, flags = nil)
      scheduler = Primitive.current_fiber_scheduler
      if scheduler && (flags || 0) & Process::WNOHANG == 0 && Primitive.responds_to?(scheduler, :process_wait)
        status = scheduler.process_wait(Primitive.to_long(child), flags || 0)
        return status if status.nil? || Process::Status === status

        raise TypeError, "wrong argument type #{status.class} (expected Process::Status)"
      end

      changed, number = Primitive.wait_for_child(child, flags || 0)
      changed && RVM::Processes.status(changed, changed < 0 ? 0 : number, changed < 0 ? number : nil)
    end
  end

  def (RVM::Processes).status(child, bits, errno = nil)
    Process::Status.allocate.instance_exec do
      @__pid = child
      @__bits = bits
      @__errno = errno
      self
    end
  end

  def pid = @__pid
  def to_i = @__bits
  def ==(other) = to_i == (Process::Status === other ? other.to_i : other)
  def exited? = to_i & 0x7F == 0
  def stopped? = to_i & 0xFF == 0x7F
  def signaled? = !exited? && !stopped?
  def coredump? = signaled? && to_i.anybits?(0x80)
  def exitstatus = exited? ? (to_i >> 8) & 0xFF : nil
  def termsig = signaled? ? to_i & 0x7F : nil
  def stopsig = stopped? ? (to_i >> 8) & 0xFF : nil
  def success? = exited? ? exitstatus == 0 : nil
  def inspect = "#<#{self.class}: #{@__pid ? self : "uninitialized"}>"

  def to_s
    return "pid #{pid} exit #{exitstatus}" if exited?

    number = termsig || stopsig
    name = Signal.signame(number)
    signal = name ? "SIG#{name} (signal #{number})" : "signal #{number}"
    "pid #{pid} #{"stopped " if stopped?}#{signal}#{" (core dumped)" if coredump?}"
  end

  private

  def marshal_dump = [@__pid, @__bits]

  def marshal_load(fields)
    @__pid, @__bits = fields
  end
end
