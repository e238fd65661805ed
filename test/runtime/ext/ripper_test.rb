require "ripper"

def ripper_tokens(code) = Ripper.lex(code).map { |_, event, text| [event.to_s.delete_prefix("on_").to_sym, text] }
def ripper_states(code) = Ripper.lex(code).reject { _2 == :on_sp }.map { _4.to_s }

# The tree of the first statement, with each token as its text.
def ripper_shape(code)
  simplify = lambda do |node|
    next node unless node.is_a?(Array)

    node[0].is_a?(Symbol) && node[0].start_with?("@") ? node[1] : node.map(&simplify)
  end
  simplify.call(Ripper.sexp(code)[1][0])
end

class RipperErrors < Ripper
  def errors = @errors ||= []

  private

  def on_parse_error(message) = errors << [lineno, message]
  alias compile_error on_parse_error
end

test "Ripper's tokens add up to the text, whether or not it is valid" do
  [
    File.read(__FILE__), "a \\\n  + b # c\r\n=begin\nd\n=end\n", "x ? y:z", "x ? 1 :\"a\"", "%w[a\n  b ]", "f { || }",
    "<<A + <<~B.strip\na\nA\n  \#{<<C}\nc\nC\nB\n", "<<A + \"b\nA\nc\"\n", "def f(", "\"a\#{1 +}b\" c",
    "end end )", "'open", "{a:\nrescue", "\"\\xZ \\u{110000}\"", "<<A.b\nno end\n"
  ].each { |code| assert_equal code, Ripper.tokenize(code).join }
end

test "Ripper names each kind of token" do
  assert_equal [[:symbeg, ":"], [:kw, "if"], [:op, "<<"], [:backref, "$1"], [:comment, "# c\n"]],
               ripper_tokens(":if<<$1# c\n")
  assert_equal [[:regexp_beg, "/"], [:embvar, "#"], [:ivar, "@a"], [:regexp_end, "/i"]], ripper_tokens("/\#@a/i")
  assert_equal [[:tlambda, "->"], [:tlambeg, "{"], [:rational, "2r"], [:rbrace, "}"]], ripper_tokens("->{2r}")
  assert_equal [[:int, "1"], [:nl, "\n"], [:ignored_nl, "\n"], [:__end__, "__END__\n"]],
               ripper_tokens("1\n\n__END__\nx")
end

test "Ripper's positions count bytes, from the given line" do
  assert_equal [[7, 0], [7, 2], [7, 3], [8, 0]], Ripper.lex("é+\n1", "-", 7).map(&:first)
  assert_equal Encoding::EUC_JP, Ripper.tokenize("# coding: euc-jp\na").last.encoding
end

test "Ripper reports the lexer's states" do
  assert_equal %w[FNAME ENDFN BEG|LABEL ARG|LABELED ENDFN BEG CMDARG END], ripper_states("def a(b:) if c end").first(8)
  assert_equal %w[CMDARG BEG END BEG END|LABEL BEG|LABEL CMDARG], ripper_states("a = 1; a if b")
end

test "Ripper builds trees for calls and assignments" do
  keywords = [:bare_assoc_hash, [[:assoc_new, "k:", nil]]]
  assert_equal [:command_call, [:vcall, "a"], ".", "b", [:args_add_block, ["1", keywords], false]],
               ripper_shape("a.b 1, k:")
  assert_equal [:massign, [[:var_field, "a"], [:rest_param, [:var_field, "b"]]], [:mrhs_new_from_args, ["1"], "2"]],
               ripper_shape("a, *b = 1, 2")
  assert_equal [:opassign, [:aref_field, [:vcall, "a"], nil], "||=", [:unary, :!, "1"]], ripper_shape("a[] ||= !1")
end

test "Ripper builds trees for definitions, branches and patterns" do
  assert_equal [:def, "f", [:paren, [:params, ["a"], [%w[b 1]], nil, nil, [["c:", false]], nil, [:blockarg, nil]]],
                [:bodystmt, [:var_ref, "a"], nil, nil, nil]], ripper_shape("def f(a, b = 1, c:, &) = a")
  assert_equal [:if, "1", ["2"], [:elsif, "3", [[:void_stmt]], [:else, ["4"]]]],
               ripper_shape("if 1 then 2 elsif 3; else 4 end")
  assert_equal [:case, "1", [:in, [:aryptn, [:var_ref, "A"], ["2"], [:var_field, "r"], nil], nil, nil]],
               ripper_shape("1 in A[2, *r]")
end

test "Ripper takes the indentation off a squiggly heredoc" do
  assert_equal [:string_literal, [:string_content, "a\n", " b\n"]], ripper_shape("<<~A\n  a\n   b\nA\n")
end

test "a handler of Ripper sees how far the text has been read" do
  spans = Class.new(Ripper) do
    def on_ident(_) = lineno
    def on_def(first, *) = throw(:def, [first, lineno, column])
  end
  assert_equal [2, 4, 3], catch(:def) { spans.new("\ndef a\n  1\nend\n\nb\n").parse }
end

test "Ripper reports an error once, and reads on" do
  assert_equal [[2, "syntax error, unexpected ')'"]], RipperErrors.new("a\n(1 +)\nb c\n").tap(&:parse).errors
  assert_match(/unexpected end-of-input/, RipperErrors.new("def a\n").tap(&:parse).errors.dig(0, 1))
  assert_equal [[1, "unterminated string meets end of file"]], RipperErrors.new("'a").tap(&:parse).errors
  ["self = 1", "class a; end", "/(/", "def a(b, b) end", "alias $a $1", "@1"].each do |code|
    assert_nil Ripper.sexp(code)
  end
end

test "Ripper survives any cut of a program" do
  code = File.read(__FILE__, 1200)
  (0..code.size).step(13) { |size| assert_equal code[0, size], Ripper.tokenize(code[0, size]).join }
  assert_nil Ripper.sexp("[" * 5000)
end

test "Ripper reads from anything with gets" do
  lines = ["a +\n", "b"]
  assert_equal ["a", " ", "+", "\n", "b"], Ripper.tokenize(Class.new { define_method(:gets) { lines.shift } }.new)
  assert_raises(TypeError) { Ripper.new(1) }
end
