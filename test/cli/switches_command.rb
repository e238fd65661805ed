# The switches that rvm shares with CRuby, each by its effect.

def output_of(...) = rvm(...).stdout

test "the program comes from -e, a file or standard input" do
  assert_equal "1\n[\"-x\"]\n", output_of("-e", "p 1", "-e", "p ARGV", "--", "-x")
  assert_equal "script.rb [\"a\"]\n", output_of(script: 'puts "#{$0} #{ARGV}"', args: ["a"])
  assert_equal "-\nrest\n", output_of(stdin: "puts __FILE__, DATA.read\n__END__\nrest\n")
  assert_equal "data\n", output_of(script: "print DATA.read\n__END__\ndata\n")
end

test "line loops" do
  assert_equal "b\nd\n", output_of("-F,", "-lane", "print $F[1]", stdin: "a,b\nc,d\n")
  assert_equal "xb\n2\n", output_of("-pe", "sub(/a/, 'x'); END { p 2 }", stdin: "ab\n")
  assert_equal "\"a:\"\n\"b\"\n", output_of("-072", "-ne", "p $_", stdin: "a:b")
  write_file("text", "a\n")
  rvm("-i.old", "-pe", "$_.upcase!", "text")
  assert_equal %W[A\n a\n], [File.read("text"), File.read("text.old")]
end

test "-I, -r and RUBYLIB" do
  write_file("one/first.rb", "puts :first")
  write_file("two/second.rb", "puts :second")
  assert_equal "first\nsecond\nfalse\n",
               output_of("-Ione", "-rfirst", "-rsecond", "-e", "p require('first')", env: { "RUBYLIB" => "two" })
end

test "-s, -x, -C and -S" do
  assert_equal "[true, \"1\", [\"c\"]]\n", output_of("-s", script: "p [$a, $b_b, ARGV]", args: %w[-a -b-b=1 c])
  assert_equal "true\n", output_of("-x", script: "mail\n#!/usr/bin/ruby -w\np $VERBOSE\n__END__\nmore mail")
  write_file("inner/tool.rb", "puts File.basename(Dir.pwd)")
  assert_equal "inner\n", output_of("-C", "inner", "tool.rb")
  assert_equal "work\n", output_of("-S", "tool.rb", env: { "RUBYPATH" => File.expand_path("inner") })
end

test "warnings, encodings and frozen literals" do
  assert_equal %W[nil\n true\n], (%w[-W0 -w].map { |switch| output_of(switch, "-e", "p $VERBOSE") })
  assert_equal "true\n", output_of("-W:deprecated", "-e", "p Warning[:deprecated]")
  assert_equal "EUC-JP\nUTF-8\n",
               output_of("-E", "euc-jp:utf-8", "-e", "puts Encoding.default_external, Encoding.default_internal")
  assert_equal "true\n", output_of("--enable=frozen-string-literal", "-e", "p ''.frozen?")
end

test "-c runs nothing" do
  assert_equal "Syntax OK\n", output_of("-c", script: "exit 3")
  assert_equal 1, rvm("-c", script: "def").status.exitstatus
end

test "a script on standard input may have __END__ within a string" do
  assert_equal "a\n__END__\nrest\n", output_of(stdin: "print 'a\n__END__\n', DATA.read\n__END__\nrest\n")
end
