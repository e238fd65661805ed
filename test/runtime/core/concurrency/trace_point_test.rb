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
