# Puts a web server under load from wrk, on loopback, with each contender in turn.
#
# The script is run with --serve, and prints the address to ask for once it listens.

require "timeout"
require "tmpdir"
require_relative "contender"

module Bench
  class Server
    CONNECTIONS = 4
    LOOPBACK = %r{\Ahttp://127\.0\.0\.1:\d+/}
    MILLISECONDS = { "us" => 0.001, "ms" => 1, "s" => 1000 }.freeze

    def initialize(script, contenders, options)
      raise Error, "no script at #{script}" unless File.file?(script)

      @script = script
      @contenders = contenders
      @options = options
    end

    # Raises unless every request succeeded.
    def report
      rows = @contenders.map do |contender|
        best = Array.new(@options[:runs]) { measure(contender) }.max_by(&:first)
        [contender.name, *best.map { format("%.1f", _1) }]
      end
      Bench.print_table([[File.basename(@script, ".rb"), "requests a second", "median (ms)", "99% (ms)", "peak MB"], *rows])
      true
    end

    private

    def measure(contender)
      Dir.mktmpdir("rvm-store") do |store|
        command = [*contender.command, *("-j:store=#{store}" if contender.store), @script, "--serve"]
        Array.new(contender.store == :warm ? 2 : 1) { serve(command) }.last
      end
    end

    def serve(command)
      IO.popen(Project::NEUTRAL_ENV, command) do |server|
        address = Timeout.timeout(@options[:timeout], Error, "the server did not start") { server.gets.to_s.chomp }
        raise Error, "#{command.join(" ")} printed no address on loopback" unless address.match?(LOOPBACK)

        run_wrk(address) # To warm up.
        [*figures_in(run_wrk(address)), File.read("/proc/#{server.pid}/status")[/^VmHWM:\s*(\d+)/, 1].to_i / 1024.0]
      ensure
        Process.kill("TERM", server.pid)
      end
    end

    def run_wrk(address)
      command = ["wrk", "--latency", "--threads=1", "--connections=#{CONNECTIONS}", "--duration=#{@options[:seconds]}s", address]
      result = Subprocess.run(command, timeout: @options[:seconds] + 30)
      raise Error, "requests failed:\n#{result.stdout}" if !result.success? || result.stdout.match?(/Non-2xx|Socket errors/)

      result.stdout
    end

    def figures_in(report)
      latencies = [50, 99].map do |percentile|
        amount, unit = report.match(/^\s+#{percentile}%\s+([\d.]+)(\w+)/).captures
        Float(amount) * MILLISECONDS.fetch(unit)
      end
      [Float(report[%r{^Requests/sec:\s+([\d.]+)}, 1]), *latencies]
    end
  end
end
