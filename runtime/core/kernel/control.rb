# Looping, and ending the program.

module Kernel
  module_function

  def loop
    return Primitive.enumerator_with_size(self, :loop, Float::INFINITY) unless block_given?

    begin
      yield while true
    rescue StopIteration => e
      e.result
    end
  end

  def at_exit(&handler)
    Kernel.raise ArgumentError, "called without a block" unless handler
    RVM::Shutdown.register(handler)
  end

  def exit(status = true) = Kernel.raise(SystemExit.new(RVM::Shutdown.status_code(status), "exit"))
  def exit!(status = false) = RVM::Shutdown.exit_at_once(status)

  def abort(message = (no_message = true))
    if no_message
      RVM::Shutdown.report($!) if $!
    else
      $stderr.puts(message = Primitive.to_str(message))
    end
    Kernel.raise SystemExit.new(1, no_message ? "exit" : message)
  end

  def trace_var(name, command = (no_command = true), &block)
    Kernel.raise ArgumentError, "tried to create Proc object without a block" if no_command && !block
    return untrace_var(name) if command.nil?

    command = block if no_command
    tracer = Primitive.string?(command) ? proc { TOPLEVEL_BINDING.eval(command) } : proc { |value| command.call(value) }
    Primitive.set_ivar(tracer, :@__command, command)
    Primitive.global_tracers(name).unshift(tracer)
    nil
  end

  def untrace_var(name, command = nil)
    name = Primitive.to_symbol(name)
    Kernel.raise NameError.new("undefined global variable #{name}", name) unless global_variables.include?(name)
    tracers = Primitive.global_tracers(name)
    removed = tracers.select { |tracer| command.nil? || Primitive.get_ivar(tracer, :@__command) == command }
    tracers.replace(tracers - removed)
    removed.map { |tracer| Primitive.get_ivar(tracer, :@__command) } unless command && removed.empty?
  end
end
