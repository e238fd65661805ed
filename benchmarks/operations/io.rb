# Reading and writing files.

SCRATCH = File.join(ENV.fetch("TMPDIR", "/tmp"), "rvm-operations-#{Process.pid}.txt")
File.new(SCRATCH, File::CREAT | File::EXCL | File::WRONLY).close
at_exit { File.delete(SCRATCH) }

operation "IO#puts" do |size|
  list = words(size)
  -> { File.open(SCRATCH, "w") { |file| list.each { |word| file.puts(word) } } }
end

operation "IO.foreach" do |size|
  File.write(SCRATCH, words(size).join("\n"))
  lambda do
    total = 0
    File.foreach(SCRATCH) { |line| total += line.size }
    total
  end
end

operation "IO.readlines" do |size|
  File.write(SCRATCH, words(size).join("\n"))
  -> { File.readlines(SCRATCH, chomp: true) }
end
