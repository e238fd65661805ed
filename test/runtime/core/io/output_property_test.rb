# Every byte that `write` has accepted arrives once and in order, or an error is raised, whatever else goes on.
# OUTPUT_SEEDS=1000 runs more seeds than usual.
require "io/nonblock"
require "socket"

class OutputTrial
  Interruption = Class.new(StandardError)
  # A record is one byte that names it, with its high bit set, and then text from this pool.
  POOL = Random.new(0).bytes(400_000).tr("\x80-\xFF".b, "\x00-\x7F".b).freeze
  SIZES = [0..20, 0..20, 1000..9000, 60_000..300_000].freeze
  RECORDS_EACH = 12

  def initialize(seed)
    @random = Random.new(seed)
    @accepted = []
    @records = {}
    @reader, @writer = open_channel
    @writer.sync = @random.rand(2) == 0
    @writer.timeout = 0.002 if @random.rand(4) == 0
  end

  # What went wrong, in words.
  def faults
    collector = Thread.new(Random.new(@random.rand(1000))) { |random| collect(random) }
    writers = Array.new(@random.rand(1..4)) { |index| start_writer(index * RECORDS_EACH) }
    @random.rand(8).times { disturb(writers) }
    writers.each { |writer| wait_for(writer) } if @random.rand(3) > 0
    closed_cleanly = close
    writers.each { |writer| wait_for(writer) }
    judge(collector.join(20)&.value || raise("the reader hangs"), closed_cleanly)
  ensure
    @reader.close
  end

  private

  def open_channel
    case @random.rand(4)
    when 0 then IO.pipe
    when 1 then IO.pipe.each { |side| side.nonblock = false }
    when 2 then UNIXSocket.pair
    else TCPServer.open("127.0.0.1", 0) { |server| [TCPSocket.new("127.0.0.1", server.addr[1]), server.accept] }
    end
  end

  def collect(random)
    received = String.new
    loop do
      sleep 0.003 if random.rand(12) == 0
      received << @reader.readpartial(random.rand(1..70_000))
    end
  rescue EOFError
    received
  end

  def start_writer(first)
    plan = (first...first + RECORDS_EACH).map do |number|
      @records[number] = (0x80 + number).chr + POOL.byteslice(number, @random.rand(SIZES.sample(random: @random)))
      [number, @random.rand(4)]
    end
    Thread.handle_interrupt(Interruption => :never) { Thread.new { plan.each { |number, how| attempt(number, how) } } }
  end

  def attempt(number, how)
    text = @records[number].dup
    Thread.handle_interrupt(Interruption => :immediate) do
      how == 0 ? @writer.write(text.byteslice(0, 1), text.byteslice(1..)) : @writer.write(text)
      @accepted << number
      text.clear
      @writer.flush if how == 1
      Thread.pass if how == 2
    end
  rescue IOError, Interruption
    nil
  end

  def disturb(writers)
    case @random.rand(7)
    when 0 then system("true")
    when 1 then Process.wait(fork { nil })
    when 2 then writers.sample(random: @random).kill
    when 3, 4 then writers.sample(random: @random).raise(Interruption)
    when 5 then GC.start(full_mark: false)
    else sleep @random.rand(0.003)
    end
  end

  def wait_for(writer) = writer.join(20) || raise("a writer hangs")

  def close
    @writer.close
    true
  rescue IO::TimeoutError
    false
  end

  def judge(received, closed_cleanly)
    pieces = received.scan(/\A[\x00-\x7F]+|[\x80-\xFF][\x00-\x7F]*/n).map { |piece| [piece.getbyte(0) - 0x80, piece] }
    numbers = pieces.map(&:first)
    whole = pieces.filter_map { |number, piece| number if @records[number] == piece }
    ordered = numbers.group_by { |number| number / RECORDS_EACH }.values.all? { |own| own == own.sort.uniq }
    [("bytes were changed or mixed" unless pieces.all? { |number, piece| @records[number]&.start_with?(piece) }),
     ("records were repeated or reordered" unless ordered),
     ("records #{@accepted - whole} were lost" if closed_cleanly && !(@accepted - whole).empty?)].compact
  end
end

# CRuby lets one thread's write cut into another's.
if defined?(RVM)
  test "accepted output arrives once and in order among threads, time-outs, kills, closes and spawns" do
    Integer(ENV.fetch("OUTPUT_SEEDS", 30)).times { |seed| assert_equal [seed], [seed, *OutputTrial.new(seed).faults] }
  end
end
