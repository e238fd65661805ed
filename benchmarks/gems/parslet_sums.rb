# Parses and evaluates arithmetic with Parslet (Debian: ruby-parslet). An argument sets the repetitions.
require "parslet"

class Arithmetic < Parslet::Parser
  rule(:gap) { match("\\s").repeat }
  rule(:number) { match("[0-9]").repeat(1).as(:number) >> gap }
  rule(:factor) { number | (str("(") >> gap >> sum >> str(")") >> gap) }
  rule(:product) { (factor.as(:left) >> match("[*/]").as(:operator) >> gap >> product.as(:right)) | factor }
  rule(:sum) { (product.as(:left) >> match("[+-]").as(:operator) >> gap >> sum.as(:right)) | product }
  root(:sum)
end

class Evaluation < Parslet::Transform
  rule(number: simple(:digits)) { Integer(digits) }
  rule(left: simple(:left), operator: simple(:operator), right: simple(:right)) { left.send(operator.to_s, right) }
end

source = Array.new(20) { |index| "(#{index} + 3 * #{index + 1})" }.join(" + ")

value = nil
Integer(ARGV[0] || 1200).times { value = Evaluation.new.apply(Arithmetic.new.parse(source)) }
puts value
