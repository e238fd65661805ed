# The packed files as a read-only folder.

require_relative "../../support/packing"

DATA_FILES = { "data/a.txt" => "alpha\n" * 500, "data/empty" => "", "data/deep/b.txt" => "bé\n", "data/deep.txt" => "x" }.freeze

def packed_output(script)
  write_project(DATA_FILES.merge("main.rb" => script))
  pack("--include=data")
  tool_output
end

test "reading gives what it gives on disk" do
  script = <<~'RUBY'
    require "pathname"
    require "find"
    def try = p((yield rescue $!.class))
    at = ->(name) { File.join(__dir__, name) }
    %w[data data/ data/a.txt data/empty data/a.txt/ data/a.txt/x data/none data/deep/../deep.txt .//data/./deep].each do |name|
      path = at[name]
      %i[exist? file? directory? symlink? readable? executable? zero? ftype readlink].each { |m| try { File.send(m, path) } }
      try { File.read(path).sum }
      try { File.realpath(path).delete_prefix(__dir__) }
      try { Dir.entries(path).sort }
      try { Dir.empty?(path) }
    end
    File.open(at["data/a.txt"]) { |file| p file.gets, file.size, file.seek(-3, :END), file.read, file.pread(2, 1), file.stat.file? }
    p File.size(at["data/a.txt"]), File.foreach(at["data/a.txt"]).count, File.identical?(at["data"], at["data/deep/.."])
    p File.identical?(at["data/empty"], at["data/deep.txt"]), File.realdirpath(at["data/new"]).delete_prefix(__dir__)
    p Dir.glob("data/**/*", base: __dir__), Dir[at["data/*/"]].size, Dir.glob("data/{a,deep/?}.txt", base: __dir__)
    p Pathname(at["data"]).children.map { _1.basename.to_s }.sort, Find.find(at["data"]).count
    Dir.open(at["data/deep"]) { |dir| dir.read; place = dir.tell; second = dir.read; p dir.seek(place).read == second, dir.rewind.count }
    Dir.chdir(at["data"]) { p Dir["*.txt"], File.binread("deep/b.txt"), Dir.pwd == at["data"], Dir.chdir("deep") { Dir.children(".") } }
    IO.copy_stream(at["data/deep.txt"], $stdout)
  RUBY
  write_project(DATA_FILES.merge("main.rb" => script))
  on_disk = succeeding(File.realpath("project/main.rb")).stdout
  assert_equal on_disk, packed_output(script)
end

test "nothing in it can be changed, nor anything outside it by a relative name" do
  write_file("a.txt", "outside")
  output = packed_output(<<~'RUBY')
    Dir.chdir(File.join(__dir__, "data")) do
      changes = [-> { File.write("a.txt", "") }, -> { File.write("new", "") }, -> { File.open("a.txt", "r+") },
                 -> { File.delete("a.txt") }, -> { File.rename("a.txt", "b") }, -> { File.chmod(0, "a.txt") },
                 -> { File.truncate("a.txt", 0) }, -> { Dir.mkdir("new") }, -> { Dir.rmdir("deep") },
                 -> { File.symlink("/", "link") }, -> { File.utime(nil, nil, "a.txt") }, -> { File.mkfifo("pipe") }]
      p changes.map { |change| change.call rescue $!.class }.uniq, File.writable?("a.txt")
    end
    puts File.read("a.txt")
  RUBY
  assert_equal "[Errno::EROFS]\nfalse\noutside\n", output
  assert_equal %w[a.txt tool], Dir.children(".").sort
end

test "a path that climbs out of it is the system's" do
  assert_equal "true\nfalse\n", packed_output('p File.directory?("#{__dir__}/../../proc/self"), File.exist?("/rvm-packed-too")')
end
