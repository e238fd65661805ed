# IRB asks RubyVM whether its input is complete, and reads the answer from the words of a SyntaxError.

require "ripper"

(defined?(IRB::RubyLex) ? IRB::RubyLex : RubyLex).class_eval do
  checker = Class.new(Ripper) do
    def self.compile(code, *) = new(code).parse

    private

    def on_parse_error(message) = raise(SyntaxError, message)
    alias_method :compile_error, :on_parse_error
  end
  const_set(:RubyVM, Module.new { const_set(:InstructionSequence, checker) })
  private_constant :RubyVM
end
