# For the tests of the profiler.

require "json"

# A program that has a method `busy` in a file of each name, which uses the processor for a while.
def busy_methods(*names)
  <<~RUBY
    def clock = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
    def spend(seconds) = (finish = clock + seconds; 100_000.times { |i| i * i } while clock < finish)
    #{names.inspect}.each do |name|
      Object.class_eval("def busy = spend(0.08)", name + ".rb", 7)
      busy
    end
  RUBY
end

MARKUP = %(</script><img src=x onerror="document.title='run'">&amp;\\).freeze
