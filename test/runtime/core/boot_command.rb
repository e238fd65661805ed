# Much of the core library is made at its first use. Each script starts afresh, and must not be able to tell.

def printed_by(script)
  result = rvm("--disable-gems", script: script)
  assert_equal "", result.stderr
  result.stdout
end

test "every table of methods can be filled" do
  assert_equal "true\n", printed_by(<<~RUBY)
    modules = ObjectSpace.each_object(Module).to_a
    p modules.sum { |each| each.instance_methods(false).size } > 1500
  RUBY
end

test "an alias keeps the core's method, whatever was mixed in before its class was used" do
  assert_equal "[5.0, :mine]\n", printed_by(<<~RUBY)
    Complex.prepend(Module.new { def abs = :mine })
    p [Complex(3, 4).magnitude, Complex(3, 4).abs]
  RUBY
end

test "a method that a program defines first is not replaced later" do
  assert_equal "[:mine, 3.5]\n", printed_by(<<~RUBY)
    class Float
      alias plus +
      def +(_) = :mine
    end
    p [1.5 + 2, 1.5.plus(2)]
  RUBY
end

test "visibility and module functions are as they were declared" do
  assert_equal "[true, true, true, false]\n", printed_by(<<~RUBY)
    p [Process.private_method_defined?(:wait), Process.respond_to?(:wait),
       Time.private_method_defined?(:_dump), Time.respond_to?(:_load)]
  RUBY
end

test "a program's hooks hear nothing of the core's classes" do
  assert_equal "[]\n", printed_by(<<~RUBY)
    heard = []
    %i[const_added method_added singleton_method_added].each { |hook| Module.define_method(hook) { |name| heard << name } }
    Class.define_method(:inherited) { |subclass| heard << subclass }
    heard.clear
    [Set, Dir, ENV, Errno, GC, Pathname, Process::Tms, [1].each.next, 1.step.lazy, Time.at(0).year].inspect
    p heard
  RUBY
end

test "classes work after all of them were frozen" do
  assert_equal "[1, [2], Set[1], Errno::ENOENT, true, \"/a/b\"]\n", printed_by(<<~RUBY)
    [Object, Kernel, Enumerable, Enumerator, IO, File, Process, Time, RVM].each(&:freeze)
    missing = (File.read("/no/such/file") rescue $!.class)
    p [[1].each.next, [1].lazy.map(&:succ).to_a, Set[1], missing, Process.times.utime >= 0, (Pathname("/a") + "b").to_s]
  RUBY
end

test "the errors of system calls are there before any is raised" do
  assert_equal "true\n", printed_by("p SystemCallError.subclasses.size > 100")
  assert_equal "true\n", printed_by('p ObjectSpace.each_object(Class).map(&:name).include?("Errno::ENOENT")')
  assert_equal "[Errno::EAGAIN, true]\n", printed_by(<<~RUBY)
    p [IO::EWOULDBLOCKWaitReadable.superclass, IO::EAGAINWaitReadable.include?(IO::WaitReadable)]
  RUBY
end

test "Symbol.all_symbols has the names of methods that were never used" do
  assert_equal "true\n", printed_by('p Symbol.all_symbols.map(&:name).include?("world_writable?")')
end
