# Reading and writing files and pipes.

SCRATCH = File.join(ENV.fetch("TMPDIR", "/tmp"), "rvm-operations-#{Process.pid}.txt")
File.new(SCRATCH, File::CREAT | File::EXCL | File::WRONLY).close
at_exit { File.delete(SCRATCH) }
ARGV.clear

# The block gets a file, and one word after another.
def writing(name, mode = "w", &step)
  operation(name) do |size|
    list = words(size)
    -> { File.open(File::NULL, mode) { |file| list.each { |word| step.call(file, word) }.size } }
  end
end

# The block gets a file that has a word on each line.
def reading(name, mode = "r", &work)
  operation(name) do |size|
    File.write(SCRATCH, words(size).join("é\n"))
    -> { File.open(SCRATCH, mode, &work) }
  end
end

writing("IO#puts") { |file, word| file.puts(word) }
writing("IO#print") { |file, word| file.print(word, 1) }
writing("IO#printf") { |file, word| file.printf("%s %d\n", word, 1) }
writing("IO#putc") { |file, word| file.putc(word) }
writing("IO#write") { |file, word| file.write(word) }
writing("IO#write, converting", "w:UTF-16LE") { |file, word| file.write(word) }
writing("IO#<<") { |file, word| file << word }
writing("IO#flush") { |file, word| (file << word).flush }
writing("IO#syswrite") { |file, word| file.syswrite(word) }

reading("IO#read", &:read)
reading("IO#read, converting", "r:UTF-8:UTF-16LE") { |file| file.read.bytesize }
reading("IO#read(length)") { |file| count_until_nil { file.read(16) } }
reading("IO#readpartial") { |file| count_until_nil { !file.eof? && file.readpartial(16) } }
reading("IO#gets") { |file| count_until_nil { file.gets } }
reading("IO#gets(separator)") { |file| count_until_nil { file.gets("a", chomp: true) } }
reading("IO#gets, converting", "r:ISO-8859-1:UTF-8") { |file| count_until_nil { file.gets } }
reading("IO#getc") { |file| count_until_nil { file.getc } }
reading("IO#getbyte") { |file| count_until_nil { file.getbyte } }
reading("IO#each_line") { |file| count_yields(file, :each_line) }
reading("IO#each_char") { |file| count_yields(file, :each_char) }
reading("IO#each_byte") { |file| count_yields(file, :each_byte) }
reading("IO#pread") { |file| Array.new(file.size / 64) { |index| file.pread(8, index) } }
reading("IO#seek") { |file| Array.new(file.size / 64) { |index| file.seek(index) + file.pos } }
reading("IO.foreach") { count_yields(File, :foreach, SCRATCH) }
reading("Kernel#gets") { ARGV.push(SCRATCH) && count_until_nil { gets } }
reading("ARGF.each_line") { ARGV.push(SCRATCH) && count_yields(ARGF, :each_line) }
reading("IO.readlines") { File.readlines(SCRATCH, chomp: true) }
reading("IO.read") { File.read(SCRATCH) }
reading("IO.copy_stream") { |file| IO.copy_stream(file, File::NULL) }

operation("IO.write", size: 20) { |size| -> { Array.new(size) { File.write(File::NULL, "text") } } }
operation("File.open", size: 20) { |size| -> { Array.new(size) { File.open(SCRATCH, "rb", &:binmode?) } } }
operation("IO.pipe", size: 20) { |size| -> { Array.new(size) { IO.pipe { |reader, _| reader.sync } } } }

def piping(name, &step)
  operation(name, size: 100) do |size|
    reader, writer = IO.pipe
    -> { Array.new(size) { step.call(reader, writer) } }
  end
end

piping("IO#write and #gets on a pipe") { |reader, writer| writer.write("line\n") && reader.gets }
piping("IO#read_nonblock") { |reader, writer| writer.write_nonblock("text") && reader.read_nonblock(100) }
piping("IO#read_nonblock, in vain") { |reader, _| reader.read_nonblock(100, exception: false) }
piping("IO.select") { |reader, writer| IO.select([reader], [writer]).map(&:size) }
piping("IO#wait_readable") { |reader, _| reader.wait_readable(0) }

operation "IO::Buffer#get_value and #set_value" do |size|
  Warning[:experimental] = false
  buffer = IO::Buffer.new(4 * size)
  -> { Array.new(size) { |index| buffer.set_value(:U32, 4 * index, index) + buffer.get_value(:u16, index) } }
end
