# power_assert, which test-unit loads, has RubyVM check the syntax of a line, and run code that only clears CRuby's caches.

require "ripper"

module PowerAssert
  module RubyVM
    class InstructionSequence
      def self.compile(code) = Ripper.sexp(code) ? new : raise(SyntaxError, code)
      def eval = nil
    end
  end
  private_constant :RubyVM
end
