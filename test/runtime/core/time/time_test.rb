test "times are built from fields and text" do
  assert_equal "2024-03-01 00:00:00 UTC", Time.utc(2024, "feb", 29, 23, 59, 60).inspect
  assert_equal "2024-01-02 03:04:05.5 -0800", Time.new(2024, 1, 2, 3, 4, 5.5, "-08:00").inspect
  assert_equal "2024-01-02 03:04:05.25 +0900", Time.new("2024-01-02 03:04:05.25 +09:00").inspect
  assert_equal "1969-12-31 23:59:59.5 UTC", Time.at(-1, 500, :millisecond, in: "Z").inspect
  assert_equal 6, Time.utc(10**12).wday
  assert_raises(ArgumentError, "mon out of range") { Time.utc(2024, 13) }
  assert_raises(ArgumentError, "utc_offset out of range") { Time.at(0, in: "+24:00") }
  assert_raises(ArgumentError, "no time information") { Time.new("2024-01-02") }
end

test "times shift and compare exactly" do
  start = Time.utc(2000, 12, 31, 23)
  assert_equal "2001-01-01 00:00:00 UTC", (start + 3600).inspect
  assert_equal "(1/3)", (start + 1/3r).subsec.inspect
  assert_equal 0.5, (start + 0.5) - start
  assert_equal "2000-12-31 23:00:02 UTC", (start + 1.75).round.inspect
  assert_equal "2001-01-01 04:30:00 +0530", start.getlocal("+05:30").inspect
  assert(start == start.getlocal("-01:00"))
  assert_raises(TypeError, "time + time?") { start + start }
end

test "times are formatted" do
  time = Time.new(2021, 1, 3, 16, 5, 6.789r, "+05:30")
  assert_equal "Sun 3 JAN 2021,  4:05 pm", time.strftime("%a %-d %^b %Y, %l:%M %P")
  assert_equal "2020-W53-7 003 01", time.strftime("%G-W%V-%u %j %U")
  assert_equal "1609670106.789 +05:30    January|    1|%q", time.strftime("%s.%3N %:z %10B|%_5m|%q")
  assert_equal "2021-01-03T16:05:06.78+05:30", time.xmlschema(2)
  assert_equal({ year: 2021, yday: 3 }, time.deconstruct_keys(%i[year yday]))
end

test "a local time that occurs twice is the later one, unless daylight saving is asked for" do
  zone = ENV.fetch("TZ", nil)
  ENV["TZ"] = "America/New_York"
  assert_equal(-5 * 3600, Time.local(2014, 11, 2, 1, 30).utc_offset)
  assert_equal(-4 * 3600, Time.local(0, 30, 1, 2, 11, 2014, 0, 0, true, nil).utc_offset)
ensure
  ENV["TZ"] = zone
end

test "now does not go through new, which libraries replace with a call of now" do
  mocked = Class.new(Time) { def self.new = now }
  assert_equal mocked, mocked.new.class
end
