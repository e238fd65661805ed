# Ruby 3.1's racc passes Regexp.compile an option that is now refused.

if RVM::Installation.old?
  class Racc::StateTransitionTableGenerator
    module Regexp
      def self.compile(source, _option) = ::Regexp.new(source, ::Regexp::NOENCODING)
    end
  end
end
