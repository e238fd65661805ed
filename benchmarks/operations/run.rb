# Times the operations of one subject: `ruby run.rb SUBJECT [PATTERN]` loads SUBJECT.rb from this folder. For each
# operation whose name matches, it prints the name, then CPU seconds and a checksum at size N, and the same at 10N.
#
# An operation's block prepares input of the size that it is given, and returns a lambda that does the work once.
# The checksum is of the lambda's first result, which must therefore inspect alike on every Ruby.

SUBJECT = ARGV.fetch(0)
WANTED = Regexp.new(ARGV.fetch(1, ""))
BATCHES = 3
BATCH_SECONDS = 0.008

def clock = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)

def seconds_per_call(work)
  start = clock
  calls = 0
  stride = 1
  while (elapsed = clock - start) < BATCH_SECONDS
    stride.times { work.call }
    calls += stride
    stride = calls / 2 + 1 # Reading the clock is a system call, which would swamp quick work.
  end
  elapsed / calls
end

def measure(work)
  checksum = work.call.inspect.sum(32)
  [Array.new(BATCHES) { seconds_per_call(work) }.min, checksum]
end

# `size` is N. Lower it where one element is much work.
def operation(name, size: 1000)
  return unless WANTED.match?(name)

  GC.start
  puts [name, *measure(yield size), *measure(yield size * 10)].join("\t")
end

# Several operations on one kind of input, which `prepare` makes from a size. Each is a lambda that takes the input.
def operations(prefix, prepare, works, size: 1000)
  works.each do |name, work|
    operation(prefix + name, size: size) { |count| prepare.call(count).then { |input| -> { work.call(input) } } }
  end
end

def numbers(count) = Random.new(1).then { |random| Array.new(count) { random.rand(count * 10) } }
def words(count) = numbers(count).map { |number| (number * 7919 + 50_000).to_s(26).tr("0-9", "q-z") }
def prose(count) = words(count).each_slice(10).map { |line| "#{line.join(" ")}\n" }.join

# The block is the work for each of N words, which may first be put in a template.
def operation_on_words(name, template = "%s", &work)
  operation(name) do |size|
    list = words(size).map { |word| template.gsub("%s", word) }
    -> { list.map(&work) }
  end
end

# The block is the work for a text of N words. If `accented`, it is not all ASCII.
def operation_on_prose(name, accented: false)
  operation(name) do |size|
    text = accented ? prose(size).tr("eu", "éü") : prose(size)
    -> { yield text }
  end
end

def count_until_nil
  count = 0
  count += 1 while yield
  count
end

def count_yields(receiver, name, *arguments)
  count = 0
  receiver.public_send(name, *arguments) { count += 1 }
  count
end

require_relative SUBJECT
