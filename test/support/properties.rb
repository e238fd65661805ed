# Seeded tests of an implementation against a simple model.

# Runs the block `rounds` times, each with a generator of its own. A failure names the seed that repeats it.
def for_seeds(rounds)
  (1..rounds).each do |seed|
    yield Random.new(seed)
  rescue AssertionFailed => e
    raise e, "with seed #{seed}: #{e.message}", e.backtrace
  end
end
