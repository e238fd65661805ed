# What the search could not follow, and whether that stops the packing.

module RVM
  module Packer
    class Problems
      attr_reader :notes

      # A program that has been trained has shown that it runs, and what it loads.
      def initialize(resolver, is_trained)
        @resolver = resolver
        @is_trained = is_trained
        @missing = []
        @notes = []
      end

      def missing(reference, name) = @missing << [reference, name]
      def take_missing = @missing.slice!(0..)

      def unknown_name(reference)
        return if @is_trained

        note(reference, "cannot tell what this requires: add it with --include, or pack with -j:train")
      end

      def outside(reference, path) = note(reference, "#{path} has to be there where the executable runs")

      def raise_if_fatal
        errors = @missing.filter_map { |reference, name| error_for(reference, name) }.uniq
        raise Failure, errors.join("\n") unless errors.empty?
      end

      private

      def note(reference, text)
        @notes |= ["#{reference.place}: #{text}"]
      end

      def error_for(reference, name)
        return if reference.is_optional || reference.load?

        text = "cannot find #{Packer.shown(name)}#{advice_on(name)}"
        return "#{reference.place}: #{text}" if fatal?(reference, name)

        note(reference, text) if reference.is_own
        nil
      end

      def fatal?(reference, name)
        return reference.level == CERTAIN if reference.is_own

        reference.unavoidable? && !@is_trained && !lies_within?(@resolver.owner_of(reference.file), name)
      end

      def advice_on(name)
        return if name.start_with?("/", ".")

        bundle = @resolver.gems.bundle
        Installation.advice || (" among the gems of #{Packer.shown(bundle.gemfile)}" if bundle)
      end

      # A gem may have its own way to a file, such as a folder for each series of Ruby.
      def lies_within?(owner, name)
        pattern = "**/#{PathExpression.pattern_for(File.basename(name, ".*"))}.{rb,so}"
        Package === owner && !Dir.glob(pattern, base: owner.root).empty?
      end
    end
  end
end
