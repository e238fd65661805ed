# Monitor, a lock that its holder may take again, and MonitorMixin, which gives one to any object.

class Monitor
  Primitive.define_monitor(self)

  def synchronize
    Primitive.monitor_enter(self)
    begin
      yield
    ensure
      Primitive.monitor_exit(self)
    end
  end

  alias mon_enter enter
  alias mon_try_enter try_enter
  alias try_mon_enter try_enter
  alias mon_exit exit
  alias mon_synchronize synchronize

  def new_cond = MonitorMixin::ConditionVariable.new(self)
end

module MonitorMixin
  class ConditionVariable
    def initialize(monitor)
      @monitor = monitor
      @cond = Thread::ConditionVariable.new
    end

    def wait(timeout = nil)
      @monitor.mon_check_owner
      @monitor.wait_for_cond(@cond, timeout)
    end

    def wait_while
      wait while yield
    end

    def wait_until
      wait until yield
    end

    def signal
      @monitor.mon_check_owner
      @cond.signal
    end

    def broadcast
      @monitor.mon_check_owner
      @cond.broadcast
    end
  end

  def self.extend_object(object)
    super
    object.__send__(:mon_initialize)
  end

  def mon_enter = @mon_data.enter
  def mon_exit = @mon_data.exit
  def mon_try_enter = @mon_data.try_enter
  def mon_locked? = @mon_data.mon_locked?
  def mon_owned? = @mon_data.mon_owned?
  def mon_synchronize(&) = @mon_data.synchronize(&)
  alias try_mon_enter mon_try_enter
  alias synchronize mon_synchronize

  def new_cond
    mon_initialize unless @mon_data
    @mon_data.new_cond
  end

  private

  def initialize(...)
    super
    mon_initialize
  end

  def mon_initialize
    return if @mon_data && @mon_data_owner_object_id == __id__

    @mon_data = Monitor.new
    @mon_data_owner_object_id = __id__
  end

  def mon_check_owner = @mon_data.mon_check_owner
end
