# What all jobs share. A job's `run` starts a process or two, and returns a Verdict for each test in them.

require_relative "../../../scripts/lib/project"
require_relative "../../../scripts/lib/subprocess"

module TestRunner
  # A pass has neither a `failure` nor a `reason_to_skip`.
  Verdict = Struct.new(:name, :failure, :reason_to_skip)

  class Job
    # Stacks are scanned conservatively, so locals must stay on them; and rvm frees nothing at exit.
    SANITIZER_ENV = {
      "ASAN_OPTIONS" => "detect_leaks=0:detect_stack_use_after_return=0:allocator_may_return_null=1",
      "UBSAN_OPTIONS" => "halt_on_error=1:print_stacktrace=1"
    }.freeze
    STDERR_LINES = 20

    private

    # Runs in an empty folder unless told otherwise, and never with the user's own code store.
    def launch(command, timeout:, env: {}, chdir: nil, stdin: "")
      Dir.mktmpdir("rvm-job") do |scratch|
        work = FileUtils.mkdir(File.join(scratch, "work")).first
        env = Project::NEUTRAL_ENV.merge(SANITIZER_ENV, env, "XDG_CACHE_HOME" => File.join(scratch, "cache"))
        Subprocess.run(command, timeout: timeout, env: env, chdir: chdir || work, stdin: stdin)
      end
    end

    def describe_ending(result) = "#{result.ending}\n#{result.stderr.scrub.lines.first(STDERR_LINES).join}"

    # A JIT that cannot compile warns and interprets, which would let its tests pass without testing it.
    def runtime_warning(result) = result.stderr.scrub[/^rvm: .*/]

    def relative(text) = text.gsub("#{Project::ROOT}/", "")
  end
end
