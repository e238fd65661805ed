# For the tests of `rvm --compile`.

require_relative "gems"
require_relative "jit"

# Writes the files, from their paths to their contents, in the folder "project".
def write_project(files) = files.each { |path, text| write_file("project/#{path}", text) }

# Packs project/main.rb as "tool", from inside the project.
def try_packing(*options, output: "../tool", **keywords)
  rvm("-C", "project", "--compile=#{output}", *options, "main.rb", timeout: 180, **keywords)
end

# Returns the summary.
def pack(*options, **keywords)
  result = try_packing(*options, **keywords)
  assert result.success?, "#{result.ending}\n#{result.stderr}"
  result.stdout
end

# Runs it once the project and the test's gems are gone, with no Ruby and no compiler to be found.
def run_tool(*arguments, env: {}, stdin: "")
  FileUtils.rm_rf(%w[project own])
  alone = { "PATH" => "/nowhere", "RVM_RUBY_HOME" => "/nowhere", "RVMOPT" => nil }
  Subprocess.run(["./tool", *arguments], env: alone.merge(env), stdin: stdin, timeout: 60)
end

def tool_output(*arguments, **keywords)
  result = run_tool(*arguments, **keywords)
  assert result.success?, "#{result.ending}\n#{result.stderr}"
  result.stdout
end

# A line for a script, which prints the paths of the program's packed files.
LIST_FILES = 'puts Dir.glob("**/*", File::FNM_DOTMATCH, base: __dir__).select { File.file?(File.join(__dir__, _1)) }'.freeze
