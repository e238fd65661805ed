require "date"

test "days are named in several ways" do
  day = Date.new(2021, 1, 3)
  assert_equal [2459218, 3, 0, 2020, 53, 7], [day.jd, day.yday, day.wday, day.cwyear, day.cweek, day.cwday]
  assert_equal "2020-12-31", Date.ordinal(2020, -1).to_s
  assert_equal "2021-01-03", Date.commercial(2020, 53, 7).to_s
  assert_equal "2020-02-29", Date.new(2020, 2, -1).to_s
  refute(Date.valid_date?(2021, 2, 29))
  assert_raises(Date::Error, "invalid date") { Date.new(2021, 2, 29) }
  assert_raises(TypeError, "invalid year (not numeric)") { Date.new("2021") }
  assert_equal "#<Date: 2021-01-03 ((2459218j,0s,0n),+0s,2299161j)>", day.inspect
  assert(Marshal.load(Marshal.dump(day)) == day)
end

test "the calendar changes on the day of the reform" do
  assert_equal "1582-10-15", (Date.new(1582, 10, 4) + 1).to_s
  refute(Date.valid_civil?(1582, 10, 10))
  assert_equal "1752-09-14", Date.new(1752, 9, 2, Date::ENGLAND).succ.to_s
  assert(Date.new(1500, 1, 1).leap?)
  assert_equal "1999-12-19", Date.new(2000, 1, 1).julian.to_s
end

test "dates shift and compare" do
  day = Date.new(2020, 1, 31)
  assert_equal "2020-02-29", (day >> 1).to_s
  assert_equal "2016-01-31", day.prev_year(4).to_s
  assert_equal "(365/1)", (day - Date.new(2019, 1, 31)).inspect
  assert_equal [31, 1, 2], (day..day + 2).map(&:day)
  assert_equal [31, 29, 27], day.step(day - 4, -2).map(&:day)
  assert(day < Float::INFINITY)
  assert_equal 1, { day => 1 }[day + 0]
  assert_raises(TypeError, "expected numeric") { day + "1" }
end

test "a DateTime has a clock and an offset" do
  moment = DateTime.new(2001, 2, 3, 23, 5, 6.5, "+07:00")
  assert_equal "2001-02-03T23:05:06.50+07:00", moment.iso8601(2)
  assert_equal "2001-02-04T00:05:06+07:00", (moment + 1/24r).to_s
  assert_equal "2001-02-03T11:05:06-05:00", moment.new_offset("EST").to_s
  assert_equal "2001-02-03 23:05:06.5 +0700", moment.to_time.inspect
  assert_equal "Sat, 03 Feb 2001 16:05:06 GMT", moment.httpdate
  assert_equal "H13.02.03T23:05:06+07:00", moment.jisx0301
  assert_equal "981216306500 +07:00", moment.strftime("%Q %Z")
  assert_equal "2001-02-03T04:00:00+00:00", Time.utc(2001, 2, 3, 4).to_datetime.to_s
  assert_raises(Date::Error, "invalid date") { DateTime.new(2001, 2, 3, 24, 1) }
end

test "free text is understood" do
  ["3rd Feb 2001", "Feb 3, 01", "2001/2/3", "20010203", "2001-W05-6", "H13.02.03"].each do |text|
    assert_equal Date.new(2001, 2, 3), Date.parse(text)
  end
  assert_equal "1999-08-28T21:45:00+09:00", DateTime.parse("Sat Aug 28 9:45 pm JST 1999").to_s
  assert_equal "1999-05-23T21:34:56.5-09:30", DateTime.parse("19990523T213456.5-0930").iso8601(1)
  assert_equal(-14400, Date._parse("10:20 Eastern Daylight Time")[:offset])
  assert_raises(Date::Error, "invalid date") { Date.parse("nothing") }
  assert_raises(ArgumentError, "string length (200) exceeds the limit 128") { Date.parse("1" * 200) }
end

test "templates and standards are followed" do
  assert_equal "2001-02-03", Date.strptime("03022001", "%d%m%Y").to_s
  assert_equal "2001-02-03", Date.strptime("2001 04 6", "%Y %U %w").to_s
  assert_equal "1970-01-01T08:59:59+09:00", DateTime.strptime("-1 +0900", "%s %z").to_s
  assert_equal "1999-05-01T16:00:00+00:00", DateTime.strptime("1 may 99 4PM", "%e %B %y %I%p").to_s
  assert_equal({ year: 2001, leftover: "x" }, Date._strptime("2001x", "%Y"))
  assert_raises(Date::Error, "invalid date") { Date.strptime("13", "%m") }
  assert_equal "2001-02-03", Date.iso8601("2001-034").to_s
  assert_equal "2001-02-03T04:05:00-05:00", DateTime.rfc2822("Sat, 3 Feb 2001 04:05 EST").to_s
  assert_equal({}, Date._rfc3339("2001-02-03"))
end

test "parsing leaves the last match alone" do
  "kept".match(/k\w+/)
  Date.parse("2001-02-03")
  assert_equal "kept", Regexp.last_match(0)
end

test "today and now do not ask Time.now" do
  Time.singleton_class.alias_method :real_now, :now
  Time.define_singleton_method(:now) { Time.utc(1999) }
  refute [Date.today.year, DateTime.now.year].include?(1999)
ensure
  Time.singleton_class.alias_method :now, :real_now
end

test "the minus flag drops the leading zero of an offset" do
  assert_equal "-300 -3:00 -3:00:00", DateTime.new(2024, 5, 6, 7, 8, 9, "-03:00").strftime("%-z %-:z %-::z")
end

test "a lone S after a time is a zone" do
  assert_equal(-6 * 3600, Date._parse("13:20:00 S")[:offset])
end
