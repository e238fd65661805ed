# Source files of unusual form or size.

test "a BOM, CRLF, a declared encoding and accents" do
  assert_equal "\"a\\n\"\n", rvm(script: "\uFEFFp <<A\r\na\r\nA\r\n").stdout
  assert_equal "[233]\n", rvm(script: "# coding: iso-8859-1\np '\xE9'.bytes".b).stdout
  write_file("dossier é/café.rb", "def thé(é) = é\nputs thé(File.basename(__dir__))")
  assert_equal "dossier é\n".b, rvm("dossier é/café.rb").stdout.b
end

test "generated programs" do
  assert_equal "300000\n", rvm(script: "x = 0; #{"x += 1; " * 300_000}p x").stdout
  assert_equal "200000\n", rvm(script: "p [#{"1, " * 200_000}].size").stdout
  assert_equal "3000\n", rvm(script: "x = 1\np #{(["x"] * 3000).join(" + ")}").stdout
  assert_equal "1\n", rvm(script: "#{"[1].each { " * 200}p 1#{" }" * 200}").stdout
  assert_equal "2\n", rvm(script: "list = nil\n2_000_000.times { list = [1, list] }\nGC.start\np list.size").stdout
end

test "past a limit there is a short error" do
  ["[" * 100_000, "a { " * 100_000, '"#{' * 100_000, "Array.new(2**40)", "def a = a\na",
   "list = nil\n2_000_000.times { list = [list] }\nlist.inspect"].each do |script|
    result = rvm(script: script)
    assert_equal 1, result.status.exitstatus
    assert_match(/Error\)/, result.stderr)
    assert result.stderr.size < 2000, result.stderr[0, 200]
  end
end

test "a deeply nested eval works on a fiber's small stack" do
  assert_equal "1\n", rvm(script: "p Fiber.new { eval('[' * 900 + ']' * 900) }.resume.size").stdout
end

test "code for nested ensure clauses does not double with each level" do
  nested = (1..40).inject("p :innermost") { |inner, level| "begin; #{level}.succ; ensure; #{inner}; end" }
  assert_equal ":innermost\n", rvm(script: nested).stdout
end
