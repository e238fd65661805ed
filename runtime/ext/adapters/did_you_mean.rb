# Ruby 3.1's did_you_mean adds its suggestions to `message`, where they belong in `detailed_message`.

module DidYouMean
  module Correctable
    if method_defined?(:to_s, false)
      remove_method :to_s, :original_message

      def original_message = to_s

      def detailed_message(highlight: false, did_you_mean: true, **)
        suggestions = did_you_mean ? suggestions_if_any : ""
        super + (highlight ? suggestions.gsub(/.+/) { |line| "\e[1m#{line}\e[m" } : suggestions)
      end

      # Its checker fails on a LoadError that has no path.
      private def suggestions_if_any
        DidYouMean.formatter.message_for(corrections)
      rescue StandardError
        ""
      end
    end
  end
end
