# Dumping and loading objects.

operation "Marshal" do |size|
  list = words(size).zip(numbers(size))
  -> { Marshal.load(Marshal.dump(list)) }
end
