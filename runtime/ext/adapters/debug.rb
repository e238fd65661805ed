# The debug gem needs RubyVM at the top level only while it loads. Other libraries would take it for CRuby's.

Object.__send__(:remove_const, :RubyVM) if defined?(RubyVM) && defined?(DEBUGGER__) && RubyVM.equal?(DEBUGGER__::RubyVM)
