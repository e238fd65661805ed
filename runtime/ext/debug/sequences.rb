# As much of RubyVM::InstructionSequence as the debug gem uses: where a piece of code is, and the events on its lines.

module RVM
  class InstructionSequence
    ENTRIES = { method: :RUBY_EVENT_CALL, block: :RUBY_EVENT_B_CALL, class: :RUBY_EVENT_CLASS }.freeze
    EXITS = { method: :RUBY_EVENT_RETURN, block: :RUBY_EVENT_B_RETURN, class: :RUBY_EVENT_END }.freeze

    @known = {}

    class << self
      # The same object each time, since the gem keeps notes on it.
      def for(code) = code && (@known[Primitive.code_identity(code)] ||= new(code))

      def of(callable) = self.for(Primitive.code_of_callable(callable))

      def each
        pending = Primitive.live_scripts.map { |code| self.for(code) }
        while (sequence = pending.pop)
          yield sequence
          sequence.each_child { |child| pending << child }
        end
      end
    end

    attr_reader :code, :path, :absolute_path

    def initialize(code)
      @code = code
      @type, @name, @path, @absolute_path, @first_line, @last_line, @lines, @locals, @arity =
        Primitive.describe_code(code)
    end

    def first_lineno = @type == :top ? 0 : @first_line

    def label = @name.empty? ? "<#{@type}>" : @name
    def inspect = "<RubyVM::InstructionSequence:#{label}@#{path}:#{first_lineno}>"

    def each_child
      Primitive.code_children(code).each { |child| yield InstructionSequence.for(child) }
      self
    end

    # Only the places that the gem reads are filled. The last has the lines and their events, and no instructions.
    def to_a
      parameters, others = [@locals.first(@arity), @locals.drop(@arity)].map { |names| names.grep_v(/\A[%*&]/) }
      facts = { arg_size: parameters.size, code_location: [@first_line, nil, @last_line, nil] }
      locals = parameters + others
      [nil, nil, nil, nil, facts, label, path, absolute_path, first_lineno, @type, locals, nil, nil, events]
    end

    private

    # A method is entered on the line of its first statement.
    def events
      entry_line = (@lines.first if @type == :method) || first_lineno
      lines = @lines.map { |line| [line, :RUBY_EVENT_LINE] }
      lines = [[entry_line, ENTRIES[@type]], *lines, [@last_line, EXITS[@type]]] if ENTRIES.key?(@type)
      lines.sort_by.with_index { |(line, _), index| [line, index] }.flatten
    end
  end
end

class TracePoint
  def instruction_sequence = RVM::InstructionSequence.for(Primitive.trace_code)
end

module ObjectSpace
  def self.each_iseq(&) = RVM::InstructionSequence.each(&)
end
