# Times.

operation "Time#+" do |size|
  start = Time.utc(2020)
  -> { Array.new(size) { |hours| (start + hours * 3600).day } }
end

operation "Time#strftime" do |size|
  list = numbers(size).map { |number| Time.at(number * 1000).utc }
  -> { list.map { |time| time.strftime("%Y-%m-%d %H:%M") } }
end
