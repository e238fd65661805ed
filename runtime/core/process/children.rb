# Which Ruby the programs that this one starts will get.

module RVM
  module Children
    class << self
      # The path by which RbConfig and RubyGems name the running Ruby. Programs that start it mean one more of their own.
      attr_writer :installed_ruby

      def redirect_all
        @redirects_all = true
      end

      # What to add to the environment of a command. `inherits` is false if it is to have none of this one's variables.
      def variables_for(words, search_path, inherits)
        redirector = ENV.fetch("RVM_EXEC", nil)
        return {} if redirector&.empty?

        is_own = @installed_ruby && inherits && names?(words, Primitive.own_executable)
        variables = is_own && !Discovery.same_for?(search_path) ? { "RVM_REPLACED_RUBY" => @installed_ruby } : {}
        redirects = @redirects_all || (redirector ? !inherits : @installed_ruby && names?(words, @installed_ruby))
        redirects ? variables.merge(Primitive.redirection_variables) : variables
      end

      private

      def names?(words, path) = words.any? { |word| word.b.include?(path.b) }
    end
  end
end
