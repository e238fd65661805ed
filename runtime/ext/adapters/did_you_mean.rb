# Ruby 3.1's did_you_mean adds its suggestions to `message`, where they belong in `detailed_message`.

module DidYouMean
  module Correctable
    if method_defined?(:to_s, false)
      remove_method :to_s, :original_message

      def original_message = to_s

      def detailed_message(highlight: false, did_you_mean: true, **)
        suggestions = did_you_mean ? DidYouMean.formatter.message_for(corrections) : ""
        super + (highlight ? suggestions.gsub(/.+/) { |line| "\e[1m#{line}\e[m" } : suggestions)
      end
    end
  end
end
