# When RubyGems and did_you_mean start. Programs see both as already loaded, but neither is until it is needed.

module RVM
  module Preloaded
    STARTERS = { "rubygems/" => "rubygems/start", "did_you_mean/" => "did_you_mean" }.freeze

    class << self
      def gems? = @gems

      # Which of :error_highlight and :syntax_suggest an error's detailed message may have.
      def hints = @hints || []

      def enable_hints(*hints)
        @hints = hints
        return unless hints.include?(:error_highlight)

        Primitive.autoload_embedded(Object, :ErrorHighlight, "ext/error_highlight/error_highlight.rb")
      end

      def enable_gems
        @gems = true
        LoadLists.features << "rubygems.rb"
        Object.autoload(:Gem, "rubygems/start")
        Kernel.module_eval do
          # RubyGems replaces this. It is only needed to choose among versions, or to report a missing gem.
          private def gem(name, *requirements)
            return true if requirements.empty? && Gems.activate(name)

            Gems.start_rubygems.__send__(:gem, name, *requirements)
          end
        end
      end

      def enable_suggestions
        @suggestions_pending = true
        Object.autoload(:DidYouMean, "did_you_mean")
      end

      # Whether the feature would start one of them, but no Ruby is installed that has it.
      def unavailable?(feature) = STARTERS.value?(feature) && !Installation.prefix && !Installation.problem

      # Their files count on the whole library having been loaded.
      def start_owner_of(feature)
        STARTERS.each do |folder, starter|
          next unless @gems && feature.start_with?(folder) && feature != starter

          Features.require(starter) if Features.pending?(starter)
        end
      end

      def correctable?(error)
        NameError === error || KeyError === error || LoadError === error || NoMatchingPatternKeyError === error
      end

      # True if this is the first error that did_you_mean may have something to say about.
      def start_suggestions_for(error)
        return false unless @suggestions_pending && correctable?(error)

        @suggestions_pending = false
        Features.pending?("did_you_mean") && Features.require("did_you_mean")
      rescue LoadError
        false
      end
    end
  end
end
