# The methods of Enumerable.

operation "Enumerable#each_slice" do |size|
  list = numbers(size)
  -> { list.each_slice(4).map(&:sum) }
end

operation "Enumerable#each_cons" do |size|
  list = numbers(size)
  -> { list.each_cons(2).count { |left, right| left < right } }
end

operation "Enumerable#flat_map" do |size|
  list = numbers(size)
  -> { list.flat_map { |number| [number, number] } }
end

operation "Enumerable#group_by" do |size|
  list = numbers(size)
  -> { list.group_by { |number| number % 100 } }
end

operation "Enumerable#tally" do |size|
  list = words(size)
  -> { list.tally }
end

operation "Enumerable#min_by" do |size|
  list = numbers(size)
  -> { list.min_by { |number| number % 1000 } }
end
