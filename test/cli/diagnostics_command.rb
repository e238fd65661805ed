# What rvm says about mistakes in a program.

def warnings(script) = rvm("-w", script: script).stderr.lines(chomp: true)

test "a construct that is never closed is shown where it opens" do
  assert_equal <<~TEXT, rvm("--disable=syntax_suggest", script: "class Shape\n  def area\n    1\nend\n").stderr
    script.rb: script.rb:4: syntax errors found (SyntaxError)
    > 1 | class Shape
        | ^~~~~ expected an `end` to close the `class` statement
      2 |   def area
      3 |     1
    > 4 | end
        |    ^ unexpected end-of-input, assuming it is closing the parent top level context

  TEXT
end

test "-w points out likely mistakes" do
  assert_equal ["script.rb:3: warning: mismatched indentations at 'end' with 'if' at 1"], warnings("if $*\n  p\n  end")
  assert_equal [], warnings("# warn_indent: false\nif $*\n  p\n  end")
  assert_equal ["script.rb:1: warning: comparison '<' after comparison"], warnings("def m(a) = 1 < a < 3")
  assert_equal ["script.rb:1: warning: assigned but unused variable - a"], warnings("def m; a = 1; p(b = 2); end")
  assert_equal ["script.rb:2: warning: the block passed to 'Object#m' defined at script.rb:1 may be ignored"],
               warnings("def m = 1\n2.times { m { 2 } }")
end

test "a literal that a condition assigns is pointed out only for a variable" do
  assert_equal ["script.rb:1: warning: found '= literal' in conditional, should be =="], warnings("def m = (p if @a = 1)")
  assert_equal [], warnings("def m(a) = (p if a[0] = 1)\ndef n(a) = (p if a.b = 1)")
end

test "--debug-frozen-string-literal says where a string was made" do
  script = "text = 'a'\ntext << 'b'"
  assert_match(/String, created at script.rb:1: "a"/,
               rvm("--enable-frozen-string-literal", "--debug-frozen-string-literal", script: script).stderr)
  assert_match(/script.rb:1: info: the string was created here/,
               rvm("-W:deprecated", "--debug-frozen-string-literal", script: script).stderr)
end

test "a LoadError that the program raises itself keeps its message" do
  assert_equal "-e:1:in '<main>': no driver (LoadError)\n", rvm("-e", 'raise LoadError, "no driver"').stderr
end

test "a misspelt name gets a suggestion, which is not part of the message" do
  result = rvm(script: "total = 1\nbegin; totl; rescue NameError; $!.detailed_message; puts $!.message; raise; end")
  assert_match(/\(NameError\)\n\n.*\n +\^{4}\nDid you mean\?  total\n/, result.stderr)
  assert_equal "undefined local variable or method 'totl' for main\n", result.stdout
  refute rvm("--disable-did_you_mean", script: "total = 1\ntotl").stderr.include?("Did you mean")
end

test "-d reports exceptions that are rescued" do
  assert_equal "Exception 'RuntimeError' at script.rb:1 - quiet\n", rvm("-d", script: "raise 'quiet' rescue nil").stderr
end

test "evaluated code gets no warning about its layout, or about a block's variables" do
  assert_equal [], warnings('eval("if $*\n  1.times { a = 1 }\n    end")')
end
