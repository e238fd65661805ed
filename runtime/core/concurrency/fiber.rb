# Fiber: its storage and description. Switching is native.

Primitive.autoload_embedded(RVM, :FiberScheduling, "core/concurrency/fiber_scheduler.rb")

module RVM
  module FiberStorage
    class << self
      def copy_of_current = Primitive.get_ivar(Primitive.current_fiber, :@__storage)&.dup

      def checked(storage)
        return if storage.nil?
        raise TypeError, "storage must be a hash" unless Primitive.hash?(storage)
        raise FrozenError, "storage must not be frozen" if storage.frozen?

        storage.each_key do |key|
          raise TypeError, "wrong argument type #{key.class} (expected Symbol)" unless Primitive.symbol?(key)
        end
        storage.dup
      end

      def check_owner(fiber)
        return if Primitive.same?(fiber, Primitive.current_fiber)

        raise ArgumentError, "Fiber storage can only be accessed from the Fiber it belongs to"
      end
    end
  end
end

class Fiber
  class << self
    def [](key)
      key = Primitive.to_symbol(key)
      Primitive.get_ivar(Primitive.current_fiber, :@__storage)&.[](key)
    end

    def []=(key, value)
      key = Primitive.to_symbol(key)
      storage = RVM::Threads.table(Primitive.current_fiber, :@__storage)
      storage[key] = value
      storage.delete(key) if value.nil?
    end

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

  def initialize(blocking: false, storage: true, &body)
    Kernel.raise ArgumentError, "tried to create Proc object without a block" unless body

    storage = Primitive.same?(storage, true) ? RVM::FiberStorage.copy_of_current : RVM::FiberStorage.checked(storage)
    @__storage = storage if storage
    Primitive.fiber_initialise(self, body, blocking)
  end

  def storage
    RVM::FiberStorage.check_owner(self)
    @__storage ? @__storage.dup : {}
  end

  def storage=(storage)
    RVM::FiberStorage.check_owner(self)
    @__storage = RVM::FiberStorage.checked(storage)&.compact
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
