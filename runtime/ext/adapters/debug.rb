# The debug gem needs RubyVM::InstructionSequence only while it loads. Other libraries would take it for CRuby's.

if defined?(RubyVM::InstructionSequence) && defined?(DEBUGGER__::RubyVM)
  owner, name = RubyVM.equal?(DEBUGGER__::RubyVM) ? [Object, :RubyVM] : [RubyVM, :InstructionSequence]
  owner.__send__(:remove_const, name)
end
