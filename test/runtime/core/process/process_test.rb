# Child processes and the environment.

test "commands and their statuses" do
  assert_equal ["a b\n", true], [`echo a b`, $?.success?]
  assert_equal [false, 3], [system("exit 3"), $?.exitstatus]
  assert_nil system("/nonexistent/program")
  assert_raises(Errno::ENOENT) { spawn("/nonexistent/program") }
  assert_raises(RuntimeError, "Command failed with exit 1: false") { system("false", exception: true) }
end

test "a child's failure to start is known whichever descriptors it redirects" do
  assert_raises(Errno::ENOENT) { spawn("/nonexistent/program", (3..40).to_h { [_1, :out] }) }
  assert_raises(Errno::ENOENT) { spawn("/nonexistent/program", close_others: true) }
  assert_raises(Errno::ENOENT, %r{/nonexistent/folder}) { spawn("true", chdir: "/nonexistent/folder") }
end

test "an argument list passes through no shell" do
  assert_equal "$HOME; *\n", IO.popen(["echo", "$HOME; *"], &:read)
end

test "a child gets its environment, folder and redirections" do
  IO.pipe do |reader, writer|
    child = spawn({ "GREETING" => "hi" }, "echo $GREETING; pwd >&2", chdir: "/", out: writer, err: %i[child out])
    writer.close
    assert_equal ["hi\n/\n", child], [reader.read, Process.wait(child)]
  end
end

test "waiting for a child lets other threads run" do
  IO.popen("cat", "r+") do |child|
    feeder = Thread.new { child.tap { child.write("x" * 200_000) }.close_write }
    assert_equal 200_000, child.read.size
    feeder.join
  end
  child = spawn("sleep", "30")
  killer = Thread.new { Process.kill(:TERM, child) }
  assert_equal Signal.list["TERM"], Process.wait2(child)[1].termsig
  killer.join
end

test "ENV" do
  ENV["RVM_TEST_NAME"] = "one"
  assert_equal ["one", true, "one\n"],
               [ENV.fetch("RVM_TEST_NAME"), ENV["RVM_TEST_NAME"].frozen?, `printenv RVM_TEST_NAME`]
  assert_equal({ "RVM_TEST_NAME" => "one" }, ENV.select { |name, _| name == "RVM_TEST_NAME" })
  assert_equal ["one", nil], [ENV.delete("RVM_TEST_NAME"), ENV["RVM_TEST_NAME"]]
  assert_raises(KeyError) { ENV.fetch("RVM_TEST_NAME") }
  assert_raises(TypeError) { ENV["RVM_TEST_NAME"] = 1 }
end
