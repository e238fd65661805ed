# Times common operations: `ruby run.rb SCALE NAME` prints seconds and a checksum. Without those, it lists the names.
#
# An operation's block prepares input of the size that it is given, and returns a lambda that does the work once. A
# larger scale makes the input that much larger and repeats the work that much less, so linear work takes equal time.

SCALE = Integer(ARGV[0] || 1)
WANTED = ARGV[1]
SIZE = 5000 * SCALE
ATTEMPTS = 3

def clock = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

def operation(name, repeats)
  return puts name unless WANTED
  return unless name == WANTED

  work = yield SIZE
  checksum = work.call.inspect.sum(32)
  seconds = Array.new(ATTEMPTS) do
    start = clock
    (repeats / SCALE).times { work.call }
    clock - start
  end.min
  puts seconds, checksum
end

def numbers(count) = Random.new(1).then { |random| Array.new(count) { random.rand(count * 10) } }
def words(count) = numbers(count).map { |number| (number * 7919 + 50_000).to_s(26).tr("0-9", "q-z") }
def prose(count) = words(count).each_slice(10).map { |line| "#{line.join(" ")}\n" }.join

%w[text collections numbers control system].each { |topic| require_relative topic }
