# Date and DateTime.

require "date"

operations "Date#", ->(size) { numbers(size).map { Date.new(2000, 1, 1) + _1 } }, {
  "+" => ->(dates) { dates.sum { (_1 + 30).day } },
  "-" => ->(dates) { dates.sum { (_1 - dates[0]).to_i } },
  "<" => ->(dates) { dates.count { _1 < dates[0] } },
  ">>" => ->(dates) { dates.sum { (_1 >> 1).month } },
  "cweek and yday" => ->(dates) { dates.sum { _1.cweek + _1.yday } },
  "hash" => ->(dates) { dates.uniq.size },
  "saturday?" => ->(dates) { dates.count { _1.saturday? } },
  "strftime" => ->(dates) { dates.map { _1.strftime("%b %d, %Y") } },
  "succ in a Range" => ->(dates) { (dates[0]..dates[0] + dates.size).count { _1.wday == 0 } },
  "to_s" => ->(dates) { dates.map { _1.to_s } },
  "to_time and back" => ->(dates) { dates.sum { _1.to_time.to_date.day } }
}, size: 200

operations "Date.", ->(size) { numbers(size) }, {
  "new" => ->(list) { list.sum { Date.new(2020, 3, _1 % 28 + 1).jd } },
  "valid_date?" => ->(list) { list.count { Date.valid_date?(2021, 2, _1 % 31) } },
  "today" => ->(list) { list.count { Date.today } },
  "iso8601" => ->(list) { list.sum { Date.iso8601("2020-03-04").day } },
  "parse" => ->(list) { list.sum { Date.parse("2020-03-04").day } },
  "parse of words" => ->(list) { list.sum { Date.parse("Wed, 4th March 2020").day } },
  "strptime" => ->(list) { list.sum { Date.strptime("04/03/2020", "%d/%m/%Y").day } }
}, size: 100

operations "DateTime", ->(size) { numbers(size).map { DateTime.new(2020, 3, 4, 5, _1 % 60) } }, {
  ".new" => ->(moments) { moments.sum { DateTime.new(2020, 3, 4, 5, 6, 7, "+09:00").hour } },
  ".parse" => ->(moments) { moments.sum { DateTime.parse("2020-03-04T05:06:07+09:00").hour } },
  "#+" => ->(moments) { moments.sum { (_1 + Rational(1, 24)).hour } },
  "#iso8601" => ->(moments) { moments.map { _1.iso8601 } },
  "#new_offset" => ->(moments) { moments.sum { _1.new_offset("-03:00").hour } }
}, size: 100
