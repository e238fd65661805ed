# Sets.

operation "Set" do |size|
  list = numbers(size)
  -> { list.each_with_object(Set.new) { |number, seen| seen << number unless seen.include?(number) }.size }
end
