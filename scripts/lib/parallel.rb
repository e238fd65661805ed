# Spreads work that mostly waits for child processes over a few threads.

module Parallel
  DEFAULT_JOBS = 2

  # Like Array#map, with up to `jobs` items in progress at once.
  def self.map(items, jobs: DEFAULT_JOBS)
    pending = Queue.new(items.each_index).close
    results = Array.new(items.size)
    workers = Array.new(jobs) do
      Thread.new do
        while (index = pending.pop)
          results[index] = yield items[index]
        end
      end
    end
    workers.each(&:join)
    results
  end
end
