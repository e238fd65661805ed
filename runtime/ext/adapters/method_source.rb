# Pry asks method_source whether its input goes on, which tells by the words of an older parser's errors.

MethodSource::CodeHelpers::IncompleteExpression.singleton_class.prepend(Module.new do
  def ===(error)
    return true if super

    SyntaxError === error && error.message.match?(/\^~* (?:expected a `}`|expected a closing|unterminated list)/)
  end
end)
