require "tempfile"

test "other threads run during a large write to a file, and its bytes stay together" do
  Tempfile.create do |file|
    large = "x" * (48 << 20)
    turns = 0
    other = Thread.new { loop { Thread.pass or turns += 1 } }
    file.write("first")
    file.write(large) until turns > 0 || file.size > 400 << 20
    other.kill.join
    file.write("last")
    assert_equal [0, true], [file.fsync, turns > 0]
    assert_equal ["firstx", "xlast", 9], [file.pread(6, 0), file.pread(5, file.size - 5), file.size % large.size]
  end
end

test "threads that write to a synchronous file lose nothing, and closing waits for them" do
  Tempfile.create do |scratch|
    file = File.open(scratch.path, File::WRONLY | File::APPEND | File::DSYNC)
    file.sync = true
    Array.new(3) { |number| Thread.new { 5.times { file.write("#{number} ", "line\n") } } }.each(&:join)
    syncing = Thread.new { file.fdatasync }
    Thread.pass
    file.close
    assert_equal 0, syncing.value
    assert_equal [5, 5, 5], File.readlines(scratch.path).tally.values
  end
end
