# Exception and its built-in subclasses. runtime/interp/raising.cpp says what their hidden variables are.

class Exception
  singleton_class.alias_method(:exception, :new)

  def self.to_tty? = Primitive.same?($stderr, STDERR) && STDERR.tty?

  def initialize(message = nil, *)
    @__message = message
  end

  def exception(message = self)
    return self if Primitive.same?(message, self)

    copy = clone(freeze: false)
    Primitive.set_ivar(copy, :@__message, message)
    copy
  end

  def to_s
    return @__message if Primitive.string?(@__message)

    Primitive.same?(@__message, nil) ? Primitive.module_name(Primitive.class_of(self)) : String(@__message)
  end

  def message = to_s.to_s
  def cause = @__cause

  def detailed_message(highlight: false, did_you_mean: true, **options)
    if did_you_mean && RVM::Preloaded.start_suggestions_for(self)
      return RVM::ErrorReport.with_suggestions(self, highlight: highlight, **options)
    end

    RVM::ErrorReport.detailed_message(self, highlight, options)
  end

  def full_message(highlight: nil, order: nil, **options) = RVM::ErrorReport.new(highlight, order, options).render(self)

  def inspect
    text = to_s.to_s
    name = Primitive.module_name(Primitive.class_of(self))
    return name if text.empty?

    text.include?("\n") ? "#<#{name}:#{text.inspect}>" : "#<#{name}: #{text}>"
  end

  def backtrace
    Primitive.set_ivar(self, :@__backtrace, Primitive.backtrace_lines(@__frames)) if @__frames && @__backtrace.nil?
    @__backtrace || nil
  end

  def backtrace_locations
    Primitive.set_ivar(self, :@__locations, Primitive.backtrace_locations(@__frames)) if @__frames && !@__locations
    @__locations
  end

  def set_backtrace(backtrace)
    backtrace = [backtrace] if Primitive.string?(backtrace)
    if backtrace.nil?
      backtrace_locations
      @__frames = @__backtrace = nil
    elsif Primitive.array?(backtrace) && backtrace.all?(String)
      @__backtrace = backtrace
    elsif Primitive.array?(backtrace) && backtrace.all?(Thread::Backtrace::Location)
      @__backtrace = backtrace.map(&:to_s)
      @__locations = backtrace
    else
      Kernel.raise TypeError, "backtrace must be an Array of String or an Array of Thread::Backtrace::Location"
    end
  end

  def ==(other)
    return true if Primitive.same?(self, other)

    begin
      other = other.exception if !Primitive.kind_of?(other, Exception) && Primitive.responds_to?(other, :exception)
    rescue StandardError
      return false
    end
    Primitive.class_of(self) == Primitive.class_of(other) && message == other.message && backtrace == other.backtrace
  end

  # The error of a deadlock has a name that no constant can have.
  @__fatal = Class.new(self).set_temporary_name("fatal")
end

class FrozenError
  def initialize(message = nil, receiver: (no_receiver = true))
    super(message)
    @__receiver = receiver unless no_receiver
  end

  def receiver = defined?(@__receiver) ? @__receiver : raise(ArgumentError, "no receiver is available")
end

class NameError
  def initialize(message = nil, name = nil, receiver: (no_receiver = true))
    super(message)
    @__name = name
    @__receiver = receiver unless no_receiver
  end

  def name = @__name
  def local_variables = @__frames ? Primitive.variables_where_raised(@__frames).uniq : []
  def receiver = defined?(@__receiver) ? @__receiver : raise(ArgumentError, "no receiver is available")
end

class NoMethodError
  def initialize(message = nil, name = nil, args = nil, private_call = false, **options)
    super(message, name, **options)
    @__args = args
    @__private_call = private_call
  end

  def args = @__args
  def private_call? = @__private_call ? true : false
end

class KeyError
  def initialize(message = nil, receiver: (no_receiver = true), key: (no_key = true))
    super(message)
    @__receiver = receiver unless no_receiver
    @__key = key unless no_key
  end

  def receiver = defined?(@__receiver) ? @__receiver : raise(ArgumentError, "no receiver is available")
  def key = defined?(@__key) ? @__key : raise(ArgumentError, "no key is available")
end

class NoMatchingPatternKeyError
  def initialize(message = nil, key: (no_key = true), matchee: (no_matchee = true))
    super(message)
    @__key = key unless no_key
    @__matchee = matchee unless no_matchee
  end

  def key = defined?(@__key) ? @__key : raise(ArgumentError, "no key is available")
  def matchee = defined?(@__matchee) ? @__matchee : raise(ArgumentError, "no matchee is available")
end

class StopIteration
  def result = @__result
end

class LocalJumpError
  def reason = @__reason
  def exit_value = @__exit_value
end

class LoadError
  def path = @path
end

class SyntaxError
  def initialize(message = "compile error") = super
  def path = @__path
end

class UncaughtThrowError
  def initialize(tag, value, *message)
    super(*message)
    @__tag = tag
    @__value = value
  end

  def tag = @__tag
  def value = @__value
  def to_s = format(super, @__tag)
end

class SystemExit
  def initialize(*arguments)
    status = arguments[0]
    @__status = Primitive.integer?(status) ? status : { true => 0, false => 1 }[status]
    super(*arguments.drop(@__status ? 1 : 0))
  end

  def status = @__status || 0
  def success? = status == 0
end

class SignalException
  def initialize(signal, name = (no_name = true))
    if Primitive.string?(signal) || Primitive.symbol?(signal)
      raise ArgumentError, "wrong number of arguments (given 2, expected 1)" unless no_name
    elsif Primitive.responds_to?(signal, :to_int)
      signal = Primitive.to_int(signal)
    end
    @__signo = Primitive.signal_number(signal)
    super(no_name ? "SIG#{Signal.signame(@__signo) || @__signo}" : name)
  end

  def signo = @__signo
  def signm = message
end

class Interrupt
  def initialize(name = "Interrupt") = super(Signal.list["INT"], name)
end
