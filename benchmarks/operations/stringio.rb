# StringIO.
require "stringio"

def writing(name, &step)
  operation(name) do |size|
    list = words(size)
    -> { list.each_with_object(StringIO.new) { |word, io| step.call(io, word) }.string }
  end
end

def reading(name, &work)
  operation(name) do |size|
    text = words(size).join("é\n")
    -> { work.call(StringIO.new(text.dup)) }
  end
end

operation("StringIO.new") { |size| -> { Array.new(size) { StringIO.new("text", "r").size } } }
writing("StringIO#write") { |io, word| io.write(word) }
writing("StringIO#<<") { |io, word| io << word }
writing("StringIO#puts") { |io, word| io.puts(word) }
writing("StringIO#printf") { |io, word| io.printf("%s %d\n", word, 1) }
writing("StringIO#putc") { |io, word| io.putc(word) }
reading("StringIO#read", &:read)
reading("StringIO#read(length)") { |io| count_until_nil { io.read(16) } }
reading("StringIO#gets") { |io| count_until_nil { io.gets } }
reading("StringIO#getc") { |io| count_until_nil { io.getc } }
reading("StringIO#getbyte") { |io| count_until_nil { io.getbyte } }
reading("StringIO#ungetc") { |io| count_until_nil { io.ungetc(io.getc) || io.gets } }
reading("StringIO#seek") { |io| Array.new(io.size / 8) { |index| io.seek(index) + io.pos } }
reading("StringIO#each_line") { |io| count_yields(io, :each_line) }
reading("StringIO#each_char") { |io| count_yields(io, :each_char) }
reading("StringIO#readlines") { |io| io.readlines(chomp: true) }
