# The installed delegate. Ruby 3.1's undefines Kernel#=~ in a copy of Kernel, and fails if there is none.

if RVM::Installation.old? && !Kernel.method_defined?(:=~)
  begin
    Kernel.define_method(:=~) { |_other| nil }
    RVM::Features.require_hidden("delegate")
  ensure
    Kernel.remove_method(:=~)
  end
else
  RVM::Features.require_hidden("delegate")
end
