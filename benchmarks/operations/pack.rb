# Packing values into bytes.

operation "Array#pack and String#unpack" do |size|
  list = numbers(size)
  -> { list.pack("N*").unpack("N*") }
end
