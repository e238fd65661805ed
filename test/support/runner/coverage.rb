# The share of the lines that the tests ran, by folder: of the C++, from the counts that a build with gcov leaves, and
# of the embedded Ruby, which that build compiles with Coverage's counters.

require "json"
require_relative "../../../scripts/lib/project"

module TestRunner
  class Coverage
    FOLDER = "build-coverage".freeze
    BUILD = %W[--folder=#{FOLDER} -Db_coverage=true -Db_ndebug=false -Doptimization=g].freeze
    MEASURED = %r{\A(gen|runtime|jit)/}
    MISSED_LINES = File.join(Project::ROOT, FOLDER, "missed-lines.txt")
    CORE_LINES = File.join(Project::ROOT, FOLDER, "runtime/embedded_core.cpp.lines")
    CORE_VARIABLE = "RVM_CORE_COVERAGE".freeze
    CORE_MARKS = File.join(Project::ROOT, FOLDER, "core-marks")

    def clear
      File.delete(*Dir.glob(File.join(Project::ROOT, FOLDER, "**/*.gcda")))
      File.binwrite(CORE_MARKS, "\0" * File.foreach(CORE_LINES).count)
      ENV[CORE_VARIABLE] = CORE_MARKS
    end

    def report
      languages = { "C++" => lines_by_file, "embedded Ruby" => core_lines_by_file }
      languages.each do |language, files|
        rows = files.group_by { |path, _| File.dirname(path) }.sort.map { |folder, members| row(folder, members) }
        puts "Lines of #{language} that ran:", rows, row("all", files)
      end
      missed = languages.values.flat_map(&:sort).filter_map { |path, lines| describe_missed(path, lines) }
      File.write(MISSED_LINES, missed.join)
      puts "Those that did not are listed in #{MISSED_LINES.delete_prefix("#{Project::ROOT}/")}."
    end

    private

    def row(name, files)
      ran = files.flat_map { |_, lines| lines.values }
      format("  %-32s %6d of %6d  %5.1f%%", name, ran.count(true), ran.size, 100.0 * ran.count(true) / ran.size)
    end

    def describe_missed(path, lines)
      runs = lines.sort.chunk { |_, ran| ran }.reject(&:first).map { |_, run| run.map(&:first).minmax.uniq.join("-") }
      "#{path}: #{runs.join(" ")}\n" if runs.any?
    end

    def core_lines_by_file
      marked = File.readlines(CORE_LINES, chomp: true).zip(File.binread(CORE_MARKS).bytes)
      marked.each_with_object({}) do |(place, mark), files|
        path, line = place.split(":")
        (files[path] ||= {})[Integer(line)] = mark == 1
      end
    end

    # For each file, whether each line ran. A header's line counts if it ran in any object file.
    def lines_by_file
      build = File.join(Project::ROOT, FOLDER)
      notes = Dir.glob("{gen,runtime,jit,rvm.p}/**/*.gcno", base: build)
      files = Hash.new { |all, path| all[path] = {} }
      IO.popen(["gcov", "--json-format", "--stdout", *notes], chdir: build, err: File::NULL).each_line do |document|
        JSON.parse(document).fetch("files").each do |file|
          path = File.expand_path(file.fetch("file"), build).delete_prefix("#{Project::ROOT}/")
          next unless MEASURED.match?(path)

          file.fetch("lines").each { |line| files[path][line["line_number"]] ||= line["count"] > 0 }
        end
      end
      files
    end
  end
end
