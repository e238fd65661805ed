# Times.

operation "Time#+" do |size|
  start = Time.utc(2020)
  -> { Array.new(size) { |hours| (start + hours * 3600).day } }
end

operation "Time#strftime" do |size|
  list = numbers(size).map { |number| Time.at(number * 1000).utc }
  -> { list.map { |time| time.strftime("%Y-%m-%d %H:%M") } }
end

require "time"

operations "Time#", ->(size) { numbers(size).map { Time.at(_1 * 100_000) } }, {
  "-" => ->(times) { times.map { _1 - times[0] } },
  "<" => ->(times) { times.count { _1 < times[0] } },
  "getlocal" => ->(times) { times.sum { _1.getlocal("+09:00").hour } },
  "hash" => ->(times) { times.uniq.size },
  "inspect" => ->(times) { times.map { _1.inspect } },
  "iso8601" => ->(times) { times.map { _1.iso8601 } },
  "round" => ->(times) { times.sum { (_1 + 0.25).round.sec } },
  "to_a" => ->(times) { times.map { _1.to_a } },
  "to_f" => ->(times) { times.map { _1.to_f } },
  "to_s" => ->(times) { times.map { _1.to_s } },
  "_dump and _load" => ->(times) { Marshal.load(Marshal.dump(times)).size }
}, size: 200

operations "Time.", ->(size) { numbers(size) }, {
  "at" => ->(list) { list.sum { Time.at(_1).to_i } },
  "at with a fraction" => ->(list) { list.sum { Time.at(_1 + 0.25).usec } },
  "local" => ->(list) { list.sum { Time.local(2020, 3, _1 % 28 + 1, 12).to_i } },
  "new with a String" => ->(list) { list.sum { Time.new("2022-03-04 05:06:07 +09:00").sec } },
  "new with an offset" => ->(list) { list.sum { Time.new(2020, 3, 4, 5, 6, _1 % 60, "+09:00").to_i } },
  "now" => ->(list) { list.count { Time.now } },
  "utc" => ->(list) { list.sum { Time.utc(2020, 3, _1 % 28 + 1).to_i } },
  "iso8601" => ->(list) { list.sum { Time.iso8601("2022-03-04T05:06:07Z").sec } },
  "parse" => ->(list) { list.sum { Time.parse("2022-03-04 05:06:07 +0900").sec } },
  "strptime" => ->(list) { list.sum { Time.strptime("04/03/2022 05:06", "%d/%m/%Y %H:%M").min } }
}, size: 100
