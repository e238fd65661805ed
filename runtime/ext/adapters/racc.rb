# Ruby 3.1's racc passes Regexp.compile an option that is now refused. Later versions pass the one used here.

if RVM::Installation.old?
  class Racc::StateTransitionTableGenerator
    class Regexp < ::Regexp
      def self.compile(source, _option) = ::Regexp.new(source, ::Regexp::NOENCODING)
    end
  end
end
