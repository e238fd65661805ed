# Older versions of test-unit cannot read a method's name in today's backtraces, and so would show no failing line.

Test::Unit::FaultLocationDetector.prepend(Module.new do
  def split_backtrace_entry(entry)
    parts = super or return
    parts[3] ||= entry[/:in '(?:.* in )?(?:[A-Z][\w:]*[#.])?(.+)'\z/, 1]
    parts
  end
end)
