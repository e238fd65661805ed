# For the tests of the profiler.

require "json"

# A program that has a method `busy` in a file of each name, which uses this many seconds of the processor.
def busy_methods(*names, seconds: 0.08)
  <<~RUBY
    def clock = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
    def spend(seconds) = (finish = clock + seconds; 2000.times { |i| i * i } while clock < finish)
    #{names.inspect}.each do |name|
      Object.class_eval("def busy = spend(#{seconds})", name + ".rb", 7)
      busy
    end
  RUBY
end

MARKUP = %(</script><img src=x onerror="document.title='run'">&amp;\\).freeze
