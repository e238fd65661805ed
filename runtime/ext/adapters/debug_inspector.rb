# debug_inspector puts its class inside RubyVM, where binding_of_caller looks for it. The name then holds nothing else.

Object.const_set(:RubyVM, Class.new) unless defined?(RubyVM)
