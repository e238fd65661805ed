# Counts the lines, branches and methods that run, in the files that are loaded after it is set up.

Primitive.load_embedded("ext/coverage/measurement.rb")

module Coverage
  KINDS = %i[lines oneshot_lines branches methods].freeze
  private_constant :KINDS

  class << self
    def supported?(mode)
      raise TypeError, "wrong argument type #{mode.class} (expected Symbol)" unless Symbol === mode

      mode == :eval || KINDS.include?(mode)
    end

    def line_stub(file)
      source = File.binread(file)
      stub = Array.new(source.each_line.count)
      Primitive.lines_with_statements(source, File.path(file)).each { |line, _| stub[line - 1] = 0 }
      stub
    end

    private

    def measurement = RVM::Measurement.current || raise("coverage measurement is not enabled")

    def measurement_for(options)
      return RVM::Measurement.new(KINDS - [:oneshot_lines], true) if options == :all

      options = Primitive.convert_to(options, Hash, :to_hash)
      kinds = KINDS.select { |kind| options[kind] }
      raise "cannot enable lines and oneshot_lines simultaneously" if options[:lines] && options[:oneshot_lines]

      RVM::Measurement.new(kinds, options[:eval])
    end
  end

  def self.setup(options = (is_plain = true))
    raise "coverage measurement is already setup" if RVM::Measurement.current

    RVM::Measurement.current = is_plain ? RVM::Measurement.new([], false) : measurement_for(options)
    nil
  end

  def self.start(*options)
    setup(*options)
    resume
  end

  def self.resume
    raise "coverage measurement is not set up yet" if state == :idle
    raise "coverage measurement is already running" if running?

    measurement.state = :running
    nil
  end

  def self.suspend
    raise "coverage measurement is not running" unless running?

    measurement.state = :suspended
    nil
  end

  def self.state = RVM::Measurement.current&.state || :idle
  def self.running? = state == :running
  def self.peek_result = measurement.result

  def self.result(options = { stop: true, clear: true })
    result = peek_result
    stop, clear = Primitive.convert_to(options, Hash, :to_hash).values_at(:stop, :clear)
    Primitive.warn("stop implies clear") if stop && !clear
    Primitive.coverage_clear if stop || clear
    if stop
      Primitive.coverage_finish
      RVM::Measurement.current = nil
    end
    result
  end
end
