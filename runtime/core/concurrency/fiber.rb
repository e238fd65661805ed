# Fiber: its scheduler, backtrace and description. Switching is native.

class Fiber
  class << self
    def blocking? = Primitive.current_fiber.blocking? && 1

    def blocking
      fiber = Primitive.current_fiber
      before = fiber.blocking?
      Primitive.fiber_set_blocking(fiber, true)
      yield fiber
    ensure
      Primitive.fiber_set_blocking(fiber, before)
    end

    def scheduler = Primitive.fiber_scheduler
    def current_scheduler = Primitive.current_fiber_scheduler
    def set_scheduler(scheduler) = RVM::FiberScheduling.install(scheduler)
    def schedule(...) = RVM::FiberScheduling.schedule(...)
  end

  def backtrace(start = 0, length = nil) = backtrace_locations(start, length)&.map(&:to_s)

  def backtrace_locations(start = 0, length = nil)
    RVM::Backtraces.slice(Primitive.backtrace_locations(Primitive.fiber_frames(self)), start, length) if alive?
  end

  def to_s
    place = Primitive.fiber_body(self)&.source_location
    "#{Primitive.default_to_s(self).chop}#{" #{place.join(":")}" if place} (#{Primitive.fiber_status(self)})>"
  end
  alias inspect to_s
end
