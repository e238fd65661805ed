# What `rvm --compile` prints once it has written the executable.

module RVM
  module Packer
    class Summary
      MOST_FILES_NAMED = 20
      INDENT = 20
      WIDTH = 100

      def initialize(output, resolver, search, shared, training)
        @output = output
        @project = resolver.project
        @gems = resolver.gems
        @library = resolver.library
        @search = search
        @shared = shared
        @training = training
      end

      def to_s
        sections = {
          "Program" => wrapped(program_files),
          "Gems" => gems,
          "Ruby's library" => library,
          "Shared libraries" => wrapped(@shared.names),
          "Machine code" => [*@training.code_size&.then { _1.zero? ? "none: nothing was warm" : size(_1) }],
          "Gems left out" => wrapped(@search.gems_left_out),
          "Secrets left out" => wrapped(@project.withheld.sort),
          "Notes" => notes
        }
        lines = sections.flat_map { |title, rows| section(title, rows) }
        ["Wrote #{@output}, #{size(File.size(@output))}", *lines].join("\n")
      end

      private

      def size(bytes) = bytes < 100_000 ? "#{bytes.ceildiv(1000)} KB" : format("%.1f MB", bytes / 1e6)
      def section(title, rows) = rows.map.with_index { |row, index| "  #{title if index.zero?}".ljust(INDENT) + row }

      def wrapped(words)
        words.each_with_object([]) do |word, lines|
          fits = lines.last && INDENT + lines.last.size + word.size + 2 <= WIDTH
          lines.last&.concat(",")
          fits ? lines.last << " " << word : lines << word.dup
        end
      end

      # Of many, each folder is named once.
      def program_files
        names = @project.files.map { Packer.shown(_1) }
        return names if names.size <= MOST_FILES_NAMED

        by_folder = names.group_by { File.dirname(_1) }
        by_folder.map { |folder, all| all.size == 1 ? all[0] : "#{all.size} files in #{folder}/" }
      end

      def gems
        rows = @gems.packages.sort_by(&:name).map { ["#{_1.name} #{_1.version}", _1.licences.join(", ")] }
        width = rows.map { _1[0].size }.max
        rows.map { |name, licences| "#{name.ljust(width)}  #{licences.empty? ? "licence not stated" : licences}" }
      end

      def library
        return [] if @library.file_count.zero?

        extensions = @library.extensions.map { @library.feature_of(_1) }
        ["#{@library.file_count} files of Ruby #{Installation.series}, under the Ruby licence or BSD-2-Clause",
         *wrapped(@library.other_families.map { "#{_1}/" } + extensions)]
      end

      def notes
        secrets = @project.named_secrets.map { "#{_1} looks secret, and anyone who has the executable can read it" }
        secrets + @search.notes + @shared.notes + @training.notes
      end
    end
  end
end
