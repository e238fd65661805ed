# Sorts files by language and hands each kind to its linters.

require_relative "../project"
require_relative "clang_tidy"

def project_files
  top = Dir.glob(["*", ".ci"]).grep_v(/\Abuild/)
  top.flat_map { |entry| Dir.glob([entry, "#{entry}/**/*"]) }.select { |path| File.file?(path) }
end

def language(path)
  case File.extname(path)
  when ".cpp", ".cc", ".h", ".c" then :cpp
  when ".rb" then :ruby
  when ".sh" then :shell
  when ""
    case File.open(path, "rb", &:gets)
    when /\A#!.*ruby/ then :ruby
    when /\A#!.*sh\b/ then :shell
    end
  end
end

def run_linter(command, files) = files.empty? || system(*command, *files)

named = ARGV.map do |path|
  abort "scripts/lint: #{path} is not a file" unless File.file?(path)
  File.realpath(path).delete_prefix("#{Project::ROOT}/")
end
Dir.chdir(Project::ROOT)
Project.build(named.empty? ? "rvm" : "build.ninja") # Some sources include generated files.

files = (named.empty? ? project_files : named).group_by { |path| language(path) }
cpp, ruby, shell = files.values_at(:cpp, :ruby, :shell).map(&:to_a)
verdicts = {
  "clang-format" => run_linter(%w[clang-format --dry-run --Werror], cpp),
  "shellcheck" => run_linter(%w[shellcheck], shell),
  "rubocop" => run_linter(%w[rubocop --force-exclusion --format emacs], ruby),
  "clang-tidy" => Lint::ClangTidy.new.check(cpp)
}
failed = verdicts.reject { |_, passed| passed }.keys
abort "lint failed: #{failed.join(", ")}" unless failed.empty?
puts "lint passed: #{cpp.size} C++, #{ruby.size} Ruby and #{shell.size} shell files"
