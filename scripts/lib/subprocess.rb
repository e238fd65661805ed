# Runs a command under a time limit and collects what it wrote.

require "tmpdir"

module Subprocess
  Result = Struct.new(:stdout, :stderr, :status, :timed_out) do
    def success? = !timed_out && status.success?

    # Lets a caller write `stdout, stderr, status = result`.
    def to_ary = [stdout, stderr, status]

    # How the process ended, in words.
    def ending
      return "timed out" if timed_out

      status.signaled? ? "killed by SIG#{Signal.signame(status.termsig)}" : "exit status #{status.exitstatus}"
    end
  end

  # Stops a process that prints in an endless loop before it fills the disk.
  FILE_SIZE_LIMIT = 256 << 20

  # scripts/aarch64 sets the variable.
  EMULATED = ENV.key?("RVM_EMULATED")

  # Multiplies every time limit.
  SLOWDOWN = EMULATED ? 5 : 1

  # Read once, because tests change TMPDIR and look at what appears in it.
  TEMP_FOLDER = Dir.tmpdir

  # The streams are files rather than pipes, so that a descendant that outlives the command cannot hold us up.
  # With `progress`, the time limit starts again whenever that file changes.
  def self.run(command, timeout:, env: {}, stdin: "", chdir: Dir.pwd, progress: nil)
    Dir.mktmpdir("rvm-streams", TEMP_FOLDER) do |folder|
      streams = %i[in out err].to_h { |name| [name, File.join(folder, name.to_s)] }
      File.binwrite(streams[:in], stdin)
      program, *arguments = command
      pid = spawn(env, [program, program], *arguments,
                  chdir: chdir, pgroup: true, rlimit_core: 0, rlimit_fsize: FILE_SIZE_LIMIT, **streams)
      status, timed_out = wait(pid, timeout * SLOWDOWN, progress)
      stdout, stderr = streams.values_at(:out, :err).map { |path| File.binread(path).force_encoding("UTF-8") }
      Result.new(stdout, stderr, status, timed_out)
    end
  end

  def self.wait(pid, timeout, progress)
    waiter = Process.detach(pid)
    begin
      finished = waiter.join(timeout)
      while progress && !finished && (left = File.mtime(progress) + timeout - Time.now) > 0
        finished = waiter.join(left)
      end
    ensure
      kill_group(pid) unless finished # Also when we are interrupted.
    end
    [waiter.value, !finished]
  end

  def self.kill_group(pid)
    Process.kill("KILL", -pid)
  rescue Errno::ESRCH
    nil # It ended just in time.
  end

  private_class_method :wait, :kill_group
end
