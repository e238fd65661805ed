# A call by which a source file refers to another. references.h describes its last five fields.

module RVM
  module Packer
    # How likely a file is to be loaded decides how far its references are followed.
    SPARE = 0    # It only came with its gem. It brings in no other, or a gem with fifty adapters would bring fifty.
    POSSIBLE = 1 # Something may require it, or the program mentions its name.
    CERTAIN = 2  # The program needs it, so what it cannot find is an error.

    # `is_own` says whether the file is one of the program's.
    Reference = Struct.new(:file, :level, :is_own, :method_name, :line, :is_optional, :is_certain, :arguments) do
      def place = line ? "#{Packer.shown(file)}:#{line}" : "-r"
      def load? = method_name == :load
      def autoload? = method_name == :autoload
      def unavoidable? = level == CERTAIN && is_certain && !is_optional && !autoload?

      def values_of(argument) = PathExpression.new(file).values(argument)
      def known_values_of(argument) = values_of(argument).select { |value| PathExpression.known?(value) }

      # That of the file that it leads to. The program's own requires all count, even those that it makes late.
      def level_for(is_target_own)
        is_needed = is_own ? !is_optional && (is_target_own || !autoload?) : unavoidable?
        is_needed ? level : POSSIBLE
      end
    end
  end
end
