# What comes before the message of a syntax error in a file: the lines where the mistake most likely is.

module RVM
  module SyntaxHint
    WITHOUT_PRISM = "SYNTAX_SUGGEST_DISABLE_PRISM"

    class << self
      # Empty if there is no hint. One that cannot be had must not hide the error.
      def for(path, highlight)
        return "" unless path && File.file?(path)

        source = File.read(path, encoding: Encoding::UTF_8)
        return suggestion_of_library(source, path, highlight) if load_library

        Features.require("ripper.so")
        Features.require("ripper/missing_end")
        MissingEnd.new(source).report(path, highlight)
      rescue StandardError
        ""
      end

      private

      # CRuby's Prism is a part of its executable, so the library is told to use Ripper, and not to warn of that.
      def load_library
        settings = [$VERBOSE, ENV.fetch(WITHOUT_PRISM, nil)]
        $VERBOSE = nil
        ENV[WITHOUT_PRISM] = "1"
        Features.require("syntax_suggest/api")
        true
      rescue LoadError
        false
      ensure
        $VERBOSE, ENV[WITHOUT_PRISM] = settings
      end

      def suggestion_of_library(source, path, highlight)
        Features.require("stringio")
        output = StringIO.new
        SyntaxSuggest.call(io: output, source: source, filename: Pathname.new(path), terminal: highlight)
        output.string.end_with?("\n") ? output.string : "#{output.string}\n"
      end
    end
  end
end
