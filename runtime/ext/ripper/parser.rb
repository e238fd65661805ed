# The part of Ripper that CRuby has in C. The installed Ruby's ripper/*.rb build on it.

%w[events states remarks scanner walker expressions literals calls control definitions patterns].each do |part|
  Primitive.load_embedded("ext/ripper/#{part}.rb")
end

class Ripper
  Version = "0.1.0"
  PARSER_EVENT_TABLE = RVM::Ripping::PARSER_EVENTS.dup
  SCANNER_EVENT_TABLE = RVM::Ripping::SCANNER_EVENTS.to_h { |event| [event, 1] }

  RVM::Ripping::STATES.each { |name, bit| const_set(:"EXPR_#{name}", bit) }
  EXPR_NONE = 0
  EXPR_VALUE = EXPR_BEG
  EXPR_BEG_ANY = EXPR_BEG | EXPR_MID | EXPR_CLASS
  EXPR_ARG_ANY = EXPR_ARG | EXPR_CMDARG
  EXPR_END_ANY = EXPR_END | EXPR_ENDARG | EXPR_ENDFN

  def self.lex_state_name(state) = RVM::Ripping.state_name(Primitive.to_long(state)).dup
  def self.dedent_string(line, width) = RVM::Ripping.dedent(Primitive.to_str(line), Primitive.to_long(width))

  def initialize(source, filename = nil, lineno = nil)
    @__source = source.respond_to?(:gets) ? source : Primitive.try_to_str(source)
    raise TypeError, "wrong argument; expected String or IO, but got #{source.class}" unless @__source

    @__filename = filename.nil? ? "(ripper)" : Primitive.to_str(filename).dup
    @__first_line = lineno.nil? ? 1 : Primitive.to_long(lineno)
    @__encoding = String === @__source ? @__source.encoding : Encoding::UTF_8
  end

  # The text is read once, so a second call has nothing to report.
  def parse
    raise ArgumentError, "method called for uninitialized object" unless @__source
    raise ArgumentError, "Ripper#parse is not reentrant" if @__scanner
    return if @__outcome

    text = RVM::Ripping.text_of(@__source)
    lexemes, constructs, remarks, encoding = Primitive.outline_of(text, text.encoding.name, @__first_line)
    @__encoding = Encoding.find(encoding)
    begin
      @__outcome = @__scanner = RVM::Ripping::Scanner.new(self, text, lexemes, remarks)
      RVM::Ripping::Walker.new(self, @__scanner).program(constructs)
    ensure
      @__scanner = nil
    end
  end

  def lineno = @__scanner&.line
  def column = @__scanner&.column
  def state = @__scanner&.state
  def token = @__scanner&.token
  def filename = @__filename.dup
  def encoding = @__encoding
  def error? = @__outcome ? @__outcome.failed? : false
  def end_seen? = @__outcome ? @__outcome.end_seen? : false

  # There is no generated parser whose steps could be printed, so these settings change nothing.
  def yydebug = @__debug ? true : false
  def debug_output = @__debug_output

  def yydebug=(flag)
    @__debug = flag
  end

  def debug_output=(output)
    @__debug_output = output
  end

  private

  def dedent_string(line, width) = Ripper.dedent_string(line, width)
end
