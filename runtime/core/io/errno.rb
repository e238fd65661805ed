# The errors of system calls.
class SystemCallError
  def self.new(*arguments, **options, &block)
    return super unless equal?(SystemCallError)
    raise ArgumentError, "wrong number of arguments (given 0, expected 1..3)" if arguments.empty?

    arguments.unshift(nil) if arguments.size == 1 && Primitive.fixnum?(arguments[0])
    message, number, operation = arguments
    specific = number && Primitive.errno_class(number)
    specific ? specific.new(message, operation) : super(message, number, operation)
  end

  def self.===(other)
    return true if Primitive.kind_of?(other, self)

    !equal?(SystemCallError) && Primitive.responds_to?(other, :errno) && other.errno == self::Errno
  end

  def initialize(message = nil, second = nil, third = nil)
    @__errno, operation = instance_of?(SystemCallError) ? [second, third] : [self.class::Errno, second]
    text = @__errno ? Primitive.errno_text(@__errno) : "unknown error"
    text = "#{text}#{" @ #{operation}" if operation} - #{Primitive.to_str(message)}" unless message.nil?
    super(text)
  end

  def errno = @__errno
end
