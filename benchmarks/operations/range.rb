# Ranges.

operation "Range#each" do |size|
  lambda do
    total = 0
    (1..size).each { |number| total += number }
    total
  end
end
