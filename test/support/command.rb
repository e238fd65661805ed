# What the tests that run outside rvm have besides the assertions: a folder of their own, and a way to launch rvm.

require "fileutils"
require_relative "../../scripts/lib/project"
require_relative "../../scripts/lib/subprocess"

# The binary under test, for the tests that have to spawn it themselves.
RVM = ENV.fetch("RVM_UNDER_TEST", Project::RVM)

# Runs rvm in the test's folder. `script` is saved as script.rb, which follows the options and precedes `args`.
# The result has stdout, stderr, status and success?, and unpacks as `stdout, stderr, status = rvm(...)`.
def rvm(*options, script: nil, args: [], env: {}, stdin: "", timeout: 60)
  options << write_file("script.rb", script) if script
  result = Subprocess.run([RVM, *options, *args], env: env, stdin: stdin, timeout: timeout)
  raise AssertionFailed, "rvm #{options.join(" ")} timed out\n#{result.stderr}" if result.timed_out

  result
end

# Creates a file, and any folders above it, and returns its path.
def write_file(path, content, mode: 0o644)
  FileUtils.mkdir_p(File.dirname(path))
  File.binwrite(path, content, perm: mode)
  path
end

# Each test starts in an empty folder, with an empty TMPDIR and an empty cache.
module FreshFolders
  def test(name)
    saved_env = ENV.to_h
    Dir.mktmpdir("rvm-test") do |scratch|
      work, tmp, cache = FileUtils.mkdir(%w[work tmp cache].map { |leaf| File.join(scratch, leaf) }, mode: 0o700)
      ENV.update("TMPDIR" => tmp, "XDG_CACHE_HOME" => cache)
      Dir.chdir(work) { super }
    end
  ensure
    ENV.replace(saved_env)
  end
end

singleton_class.prepend(FreshFolders)
