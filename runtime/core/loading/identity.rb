# Shows the installed Ruby's version and platform, in place of rvm's, to the code that decides what is installed and
# how it is built: RubyGems, Bundler, Gemfiles, gemspecs and extconf.rb. Both engines then reach the same result.

module RVM
  module Identity
    class << self
      # For the code that is written inside these modules, or evaluated there.
      def lend_to(*scopes)
        scopes.product(differences.to_a) { |scope, (name, value)| scope.const_set(name, value) }
      end

      # For all code: while the block runs, or for good.
      def assume
        own = differences.to_h { |name, _| [name, Object.const_get(name)] }
        replace(differences)
        yield if block_given?
      ensure
        replace(own) if own && block_given?
      end

      private

      def differences
        @differences ||= begin
          version, patchlevel, platform = RbConfig::CONFIG.values_at("RUBY_PROGRAM_VERSION", "PATCHLEVEL", "arch")
          { RUBY_VERSION: -version, RUBY_ENGINE_VERSION: -version, RUBY_PATCHLEVEL: patchlevel.to_i,
            RUBY_PLATFORM: -platform }.reject { |name, value| Object.const_get(name) == value }
        end
      end

      def replace(constants)
        constants.each do |name, value|
          Object.__send__(:remove_const, name)
          Object.const_set(name, value)
        end
      end
    end
  end
end
