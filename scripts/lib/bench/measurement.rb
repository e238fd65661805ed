# The cost of one run of a command, with every process that it starts.
#
# rvm's C compiler is nobody's child, so this process adopts orphans in order to see what they use.

require "json"
require "shellwords"
require_relative "../project"
require_relative "../subprocess"

module Bench
  class Measurement
    SYS_PRCTL = { "x86_64" => 157, "aarch64" => 167 }.fetch(RbConfig::CONFIG["host_cpu"])
    PR_SET_CHILD_SUBREAPER = 36
    SAMPLING_INTERVAL = 0.02
    ORPHAN_PATIENCE = 5

    # In seconds, seconds and megabytes. `failure` is nil, or says what went wrong.
    attr_reader :wall, :cpu, :memory, :output, :failure

    def initialize(command, chdir:, timeout:)
      syscall(SYS_PRCTL, PR_SET_CHILD_SUBREAPER, 1)
      @memory = 0.0
      cpu_before = children_cpu
      sampler = Thread.new { loop { sample_memory } }
      Dir.mktmpdir("rvm-bench") { |folder| run(command, folder, chdir, timeout) }
      sampler.kill.join
      reap_orphans
      @cpu = children_cpu - cpu_before
    end

    private

    def run(command, folder, chdir, timeout)
      report, output = %w[report.json output].map { File.join(folder, _1) }
      hyperfine = ["hyperfine", "--shell=none", "--runs=1", "--style=none", "--export-json=#{report}",
                   "--output=#{output}", command.shelljoin]
      result = Subprocess.run(hyperfine, timeout: timeout, chdir: chdir, env: Project::NEUTRAL_ENV)
      return @failure = result.timed_out ? "timed out" : "failed" unless result.success?

      @wall = JSON.load_file(report).dig("results", 0, "mean")
      @output = File.binread(output)
    end

    def children_cpu = Process.times.then { _1.cutime + _1.cstime }

    def descendants(pid)
      children = Dir.glob("/proc/#{pid}/task/*/children").flat_map { read_if_alive(_1).split }
      children + children.flat_map { descendants(_1) }
    rescue Errno::ESRCH # It ended while its folder was being listed.
      []
    end

    def read_if_alive(path)
      File.read(path)
    rescue Errno::ENOENT, Errno::ESRCH
      ""
    end

    # What all hold now, or the most that one of them ever held if that is more.
    def sample_memory
      statuses = descendants(Process.pid).map { read_if_alive("/proc/#{_1}/status") }.grep_v(/^Name:\thyperfine$/)
      held, peaks = %w[VmRSS VmHWM].map { |field| statuses.map { _1[/^#{field}:\s*(\d+)/, 1].to_i / 1024.0 } }
      @memory = [@memory, held.sum, *peaks].max
      sleep SAMPLING_INTERVAL
    end

    def reap_orphans
      (ORPHAN_PATIENCE / SAMPLING_INTERVAL).to_i.times { Process.wait(-1, Process::WNOHANG) or sleep SAMPLING_INTERVAL }
    rescue Errno::ECHILD
      nil
    end
  end
end
