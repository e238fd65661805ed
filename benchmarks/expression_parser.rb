# Strings and trees: scans, parses, evaluates and prints again many arithmetic expressions.

MODULUS = 1_000_003

Token = Struct.new(:kind, :value)

class Lexer
  PUNCTUATION = { "+" => :+, "-" => :-, "*" => :*, "(" => :open, ")" => :close }.freeze

  def initialize(source)
    @source = source
    @position = 0
  end

  def next_token
    @position += 1 while @source[@position] == " "
    case (character = @source[@position])
    when nil then Token.new(:end)
    when "0".."9" then Token.new(:number, take_while { |byte| byte.between?(48, 57) }.to_i)
    when "a".."z" then Token.new(:name, take_while { |byte| byte.between?(97, 122) }.to_sym)
    else
      @position += 1
      Token.new(PUNCTUATION.fetch(character))
    end
  end

  private

  def take_while
    start = @position
    @position += 1 while (byte = @source.getbyte(@position)) && yield(byte)
    @source[start...@position]
  end
end

Number = Struct.new(:value) do
  def evaluate(_variables) = value
  def to_s = value.to_s
end

Name = Struct.new(:name) do
  def evaluate(variables) = variables.fetch(name)
  def to_s = name.to_s
end

Negation = Struct.new(:operand) do
  def evaluate(variables) = -operand.evaluate(variables)
  def to_s = "-#{operand}"
end

Operation = Struct.new(:operator, :left, :right) do
  def evaluate(variables) = left.evaluate(variables).send(operator, right.evaluate(variables)) % MODULUS
  def to_s = "(#{left} #{operator} #{right})"
end

class Parser
  PRECEDENCE = { :+ => 1, :- => 1, :* => 2 }.freeze

  def initialize(source)
    @lexer = Lexer.new(source)
    @token = @lexer.next_token
  end

  def expression(weakest = 1)
    tree = operand
    while (precedence = PRECEDENCE[@token.kind]) && precedence >= weakest
      tree = Operation.new(advance.kind, tree, expression(precedence + 1))
    end
    tree
  end

  private

  def advance
    token = @token
    @token = @lexer.next_token
    token
  end

  def operand
    token = advance
    case token.kind
    when :number then Number.new(token.value)
    when :name then Name.new(token.value)
    when :- then Negation.new(operand)
    when :open then expression.tap { advance }
    else raise ArgumentError, "unexpected #{token.kind}"
    end
  end
end

def invent(random, depth)
  return [random.rand(1000).to_s, "width", "-height"][random.rand(3)] if depth == 0

  text = "#{invent(random, depth - 1)} #{"+-*"[random.rand(3)]} #{invent(random, random.rand(depth))}"
  random.rand(2) == 0 ? "(#{text})" : text
end

random = Random.new(1)
sources = Array.new(200) { invent(random, 8) }
checksum = 0
25.times do |round|
  sources.each do |source|
    tree = Parser.new(source).expression
    10.times { |width| checksum = (checksum + tree.evaluate({ width: width, height: round })) % MODULUS }
    checksum += tree.to_s.size
  end
end

puts checksum
abort "wrong result" unless checksum == 433_484
