# Terminals: their modes, single keys, passwords and the cursor.
class IO
  class ConsoleMode
    VERSION = "0.8.2".freeze

    class << self
      undef_method :new

      def of(io) = allocate.tap { |mode| Primitive.set_ivar(mode, :@__settings, Primitive.terminal_mode(io)) }
    end

    def raw(**options) = dup.raw!(**options)

    def raw!(min: nil, time: nil, intr: nil)
      Primitive.to_boolean(intr, :intr) unless intr.nil?
      @__settings = Primitive.raw_terminal_mode(@__settings, min || (time ? 0 : 1), (time || 0) * 10, intr)
      self
    end

    def echo=(wanted)
      @__settings = Primitive.terminal_mode_with_echo(@__settings, wanted)
    end
  end

  module Console
    def self.with_mode(io, change)
      earlier = io.console_mode
      begin
        io.__send__(*change)
        yield io
      ensure
        io.console_mode = earlier
      end
    end

    def self.control(io, parameters, letter)
      io.write("\e[#{parameters.map { |number| Primitive.to_long(number) }.join(";")}#{letter}")
      io
    end

    # A negative distance goes the other way.
    def self.move(io, distance, forwards, backwards)
      distance = Primitive.to_long(distance)
      distance == 0 ? io : control(io, [distance.abs], distance > 0 ? forwards : backwards)
    end

    def self.erase(io, mode, highest, subject, letter)
      unless mode.nil? || (Integer === mode && mode.between?(0, highest))
        raise ArgumentError, "wrong #{subject} erase mode: #{mode}"
      end

      control(io, [mode || 0], letter)
    end
  end
  private_constant :Console

  def self.console(message = nil, *arguments)
    @__console = nil if @__console&.closed?
    return @__console&.close if message == :close

    @__console ||= File.open("/dev/tty", "r+").tap { |terminal| terminal.sync = true }
    message ? @__console.public_send(message, *arguments) : @__console
  rescue Errno::ENXIO, Errno::ENOENT, Errno::EACCES
    nil
  end

  def console_mode = ConsoleMode.of(self)

  def console_mode=(mode)
    Primitive.set_terminal_mode(self, Primitive.get_ivar(mode, :@__settings))
  end

  def raw!(**options)
    self.console_mode = console_mode.raw!(**options)
    self
  end

  def cooked!
    Primitive.set_terminal_mode(self, Primitive.cooked_terminal_mode(Primitive.terminal_mode(self)))
    self
  end

  def echo=(wanted)
    self.console_mode = console_mode.tap { |mode| mode.echo = wanted }
  end

  def raw(**options, &block) = Console.with_mode(self, [:console_mode=, console_mode.raw(**options)], &block)
  def cooked(&block) = Console.with_mode(self, [:cooked!], &block)
  def noecho(&block) = Console.with_mode(self, [:echo=, false], &block)
  def getch(**options) = raw(**options, &:getc)
  def input_pending? = !wait_readable(0).nil?

  def getpass(prompt = nil)
    output = equal?($stdin) ? $stderr : self
    output.print(prompt) if prompt
    output.flush
    noecho { gets($/) }&.chomp
  ensure
    output.write($/)
  end

  def winsize=(size)
    size = Array(size)
    unless [0, 2, 4].include?(size.size)
      raise ArgumentError, "wrong number of arguments (given #{size.size}, expected 2 or 4)"
    end

    Primitive.set_window_size(self, size[0] || 0, size[1] || 0, size[2] || 0, size[3] || 0)
  end

  def cursor
    raw do
      syswrite("\e[6n")
      gets("R")&.rpartition("[")&.last&.split(";")&.map { |number| number.to_i - 1 }
    end
  end

  def cursor=(position)
    raise ArgumentError, "expected 2D coordinate" unless Primitive.to_ary(position).size == 2

    goto(*position)
  end

  def beep = self << "\a"
  def goto(row, column) = Console.control(self, [row + 1, column + 1], "H")
  def goto_column(column) = Console.control(self, [column + 1], "G")
  def cursor_up(count) = Console.move(self, count, "A", "B")
  def cursor_down(count) = Console.move(self, count, "B", "A")
  def cursor_right(count) = Console.move(self, count, "C", "D")
  def cursor_left(count) = Console.move(self, count, "D", "C")
  def scroll_forward(count) = Console.move(self, count, "S", "T")
  def scroll_backward(count) = Console.move(self, count, "T", "S")
  def erase_line(mode) = Console.erase(self, mode, 2, "line", "K")
  def erase_screen(mode) = Console.erase(self, mode, 3, "screen", "J")
  def clear_screen = erase_screen(2).goto(0, 0)
end

# A StringIO can stand in for a terminal.
module RVM::Readable
  def getch(*, **) = getc

  def getpass(prompt = nil)
    print(prompt) if prompt
    flush
    line = gets($/)
    puts
    line&.chomp
  end
end
