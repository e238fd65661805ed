# The part of the installed forwardable that is written for CRuby's own compiler.

module Forwardable
  # Whether `receiver.name(...)` is a way to call the method.
  def self._valid_method?(name) = name.match?(%r{\A([[:alpha:]_][[:word:]]*[?!]?|[-+*/%&|^<>=~!@]+|\[\]=?)\z})

  def self._compile_method(source, file, line) = Object.class_eval(source, file, line)
end
