# The gems of a Gemfile, as Bundler resolves them. It installs nothing, and writes no lockfile.

module RVM
  module Packer
    class Bundle
      NAMES = %w[gems.rb Gemfile].freeze
      GROUPS_FOR_DEVELOPERS = %i[development test].freeze

      # The one that BUNDLE_GEMFILE names, or else the nearest to the script. If that is set but empty, there is none.
      def self.gemfile_for(script)
        named = ENV.fetch("BUNDLE_GEMFILE", nil)
        return (Packer.real(named) unless named.empty?) if named
        return if Installation.gem_homes.any? { Packer.inside?(script, Packer.real(_1)) }

        folders = [File.dirname(script)]
        folders << File.dirname(folders.last) until folders.last == "/"
        folders.product(NAMES).map { File.join(*_1) }.find { File.file?(_1) }
      end

      # Those of the second kind go in only if the program requires them.
      attr_reader :specifications, :other_specifications, :gemfile

      def initialize(gemfile)
        @gemfile = gemfile
        ENV["BUNDLE_GEMFILE"] = gemfile
        load_bundler
        resolve
      end

      def origin_of(specification)
        source = specification.source
        return :git if Bundler::Source::Git === source

        Bundler::Source::Path === source ? :path : :installed
      end

      # For `Bundler.require`: pairs of groups and features. The block says whether a feature is in the executable.
      def features_by_groups(&found)
        @definition.dependencies.select(&:should_include?).map do |dependency|
          guesses = [dependency.name, dependency.name.tr("-", "/")]
          named = dependency.autorequire&.map { _1 == true ? dependency.name : _1.to_s }
          [dependency.groups, named&.select(&found) || guesses.select(&found).first(1)]
        end
      end

      # All that `Bundler.require` may try, outside the groups for developers.
      def features
        features_by_groups { true }.reject { |groups, _| (groups - GROUPS_FOR_DEVELOPERS).empty? }.flat_map(&:last)
      end

      private

      def load_bundler
        Gems.start_rubygems.__send__(:require, "bundler")
      rescue LoadError => e
        raise Failure, "#{Packer.shown(@gemfile)} needs Bundler: #{e.message}"
      end

      def resolve
        Bundler.ui = Bundler::UI::Silent.new
        @definition = Bundler.definition
        groups = @definition.__send__(:requested_groups) - GROUPS_FOR_DEVELOPERS
        @specifications = without_bundler(@definition.specs_for(groups | [:default]))
        @other_specifications = installed_for_developers
      rescue Bundler::BundlerError => e
        raise Failure, "#{Packer.shown(@gemfile)}: #{e.message.strip}"
      end

      def installed_for_developers
        without_bundler(@definition.specs)
      rescue Bundler::GemNotFound, Bundler::GitError
        []
      end

      def without_bundler(specifications) = specifications.to_a.reject { _1.name == "bundler" }.sort_by(&:name)
    end
  end
end
