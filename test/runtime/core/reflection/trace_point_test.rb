# TracePoint.

def traced(*events, &)
  seen = []
  TracePoint.new(*events) { |point| seen << [point.event, point.lineno] if point.path == "traced.rb" }.enable(&)
  seen
end

test "a line is reported once, where its statement starts" do
  source = "a = 1; b = 2\nproc do\n  a\nend.call"
  assert_equal [1, 2, 3], traced(:line) { eval(source, nil, "traced.rb") }.map(&:last)
end

test "class bodies and rescued exceptions are reported" do
  source = "class TracedBody\n  begin\n    raise 'x'\n  rescue\n  end\nend"
  assert_equal [[:class, 1], [:raise, 3], [:rescue, 4]],
               traced(:class, :raise, :rescue) { eval(source, nil, "traced.rb") }
  assert_equal [[:class, 1], [:end, 6]], traced(:class, :end) { eval(source, nil, "traced.rb") }
end

test "a thread's trace functions see only that thread" do
  object = Object.new
  def object.traced = nil
  calls = []
  thread = Thread.new { Thread.stop || object.traced }
  Thread.pass until thread.stop?
  %i[first second].each do |tag|
    thread.add_trace_func(proc { |event, _, _, name| calls << tag if event == "call" && name == :traced })
  end
  object.traced
  thread.run.join
  thread.set_trace_func(nil)
  assert_equal %i[first second], calls.sort
end

test "attributes, operators and initialize are native calls, also once they are warm" do
  box = Class.new { attr_accessor :item }
  work = -> { box.new.item = 1 + 2 }
  3.times { work.call }
  names = []
  TracePoint.new(:c_call) { |point| names << point.method_id }.enable(&work)
  assert_equal %i[initialize + item=], names - [:new] # CRuby does `new` in an instruction.
end

test "a loop's line is reported once, and a thread's events have the thread as self" do
  lines = []
  count = 3
  TracePoint.new(:line) { |point| lines << point.lineno }.enable do
    count -= 1 while count > 0
  end
  assert_equal [__LINE__ - 2], lines
  selves = []
  thread = TracePoint.new(:thread_begin, :thread_end) { selves << _1.self }.enable(target_thread: nil) { Thread.new {}.join }
  assert_equal [thread, thread], selves
end

test "a core method is not on the stack when its call and return are reported" do
  work = -> { [1].map { |number| number }.size }
  callers = []
  TracePoint.new(:c_call, :c_return) { callers << caller_locations(1, 1)[0].label }.enable(&work)
  assert_equal [true] * 4, callers.map { _1.start_with?("block") }
end
