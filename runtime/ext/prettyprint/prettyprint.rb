# Lays out text within a width. Text has places where a line may break, and these belong to nested groups. When a line
# overflows, the outermost group with a place on that line is broken, at all its places from there on.
class PrettyPrint
  VERSION = "0.2.0".freeze

  def self.format(output = +"", maxwidth = 79, newline = "\n", genspace = nil)
    printer = new(output, maxwidth, newline, &genspace)
    yield printer
    printer.flush
    output
  end

  def self.singleline_format(output = +"", _maxwidth = nil, _newline = nil, _genspace = nil)
    yield SingleLine.new(output)
    output
  end

  class Group
    attr_reader :depth
    attr_accessor :waiting # How many of its places are still undecided.

    def initialize(depth)
      @depth = depth
      @waiting = 0
      @broken = @seen = false
    end

    def break = @broken = true
    def break? = @broken
    def first? = !@seen && (@seen = true)
  end

  # Text that waits for a decision about an earlier place. With a group, it is itself such a place.
  Piece = Struct.new(:text, :width, :group, :indent)
  private_constant :Piece

  attr_reader :output, :maxwidth, :newline, :genspace, :indent

  def initialize(output = +"", maxwidth = 79, newline = "\n", &genspace)
    @output = output
    @maxwidth = maxwidth
    @newline = newline
    @genspace = genspace || ->(count) { " " * count }
    @indent = @column = @waiting_width = 0
    @waiting = []
    @open_groups = [Group.new(0)]
    @unbroken = [@open_groups.dup] # By depth.
  end

  def current_group = @open_groups.last

  def text(text, width = text.length)
    return write(text, width) if @waiting.empty?

    hold(Piece.new(text, width))
  end

  def breakable(separator = " ", width = separator.length)
    group = current_group
    if group.break?
      flush
      start_line(@indent)
    else
      group.waiting += 1
      hold(Piece.new(separator, width, group, @indent))
    end
  end

  def fill_breakable(separator = " ", width = separator.length) = group { breakable(separator, width) }

  def group(indent = 0, opening = "", closing = "", opening_width = opening.length, closing_width = closing.length,
            &block)
    text(opening, opening_width)
    group_sub { nest(indent, &block) }
    text(closing, closing_width)
  end

  def group_sub
    group = Group.new(@open_groups.size)
    @open_groups << group
    (@unbroken[group.depth] ||= []) << group
    yield
  ensure
    @open_groups.pop
    forget(group) if group.waiting == 0
  end

  def nest(indent)
    @indent += indent
    yield
  ensure
    @indent -= indent
  end

  def flush
    release until @waiting.empty?
  end

  def break_outmost_groups
    while @column + @waiting_width > @maxwidth && (group = break_outermost)
      release while group.waiting > 0
      release until @waiting.empty? || @waiting.first.group
    end
  end

  # The same interface, for text that stays on one line.
  class SingleLine
    def initialize(output, _maxwidth = nil, _newline = nil)
      @output = output
      @open_groups = [Group.new(0)]
    end

    def text(text, _width = nil) = @output << text
    def breakable(separator = " ", _width = nil) = @output << separator
    alias fill_breakable breakable
    def nest(_indent) = yield
    def flush = nil
    def first? = @open_groups.last.first?

    def group(_indent = nil, opening = "", closing = "", _opening_width = nil, _closing_width = nil)
      @open_groups << Group.new(@open_groups.size)
      @output << opening
      yield
      @output << closing
      @open_groups.pop
    end
  end

  private

  def write(text, width)
    @output << text
    @column += width
  end

  def start_line(indent)
    @output << @newline << @genspace.call(indent)
    @column = indent
  end

  def hold(piece)
    @waiting << piece
    @waiting_width += piece.width
    break_outmost_groups
  end

  def release
    piece = @waiting.shift
    group = piece.group
    @waiting_width -= piece.width
    group&.waiting -= 1
    return start_line(piece.indent) if group&.break?

    forget(group) if group&.waiting == 0
    write(piece.text, piece.width)
  end

  def forget(group) = @unbroken[group.depth].delete(group)

  # Groups further out, which have no place on this line, are broken as well.
  def break_outermost
    @unbroken.each do |groups|
      index = groups.rindex { |group| group.waiting > 0 }
      return groups.delete_at(index).tap(&:break) if index

      groups.each(&:break).clear
    end
    nil
  end
end
