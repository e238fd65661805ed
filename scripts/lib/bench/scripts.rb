# Runs whole scripts under each contender, checks that all print the same, and reports loops apart from programs.

require_relative "contender"
require_relative "measurement"

module Bench
  class Scripts
    FIGURES = { wall: ["wall time (s)", "%.3f"], cpu: ["CPU time (s)", "%.2f"],
                memory: ["peak memory (MB)", "%.0f"] }.freeze
    WARMING_RUNS = 2

    def initialize(paths, arguments, contenders, options)
      @scripts = paths.flat_map { |path| scripts_at(File.expand_path(path)) }
      @arguments = arguments
      @contenders = contenders
      @options = options
      @faults = []
    end

    # True if every run succeeded and printed what the first contender's did.
    def report
      results = @scripts.to_h { |script| [name_of(script), compare(script)] }
      results.group_by { |name, _| loop?(name) ? "Loops" : "Programs" }.sort.each do |title, rows|
        FIGURES.each_key { |figure| print_figure(title, rows, figure) }
      end
      @faults.each { puts "FAILED #{_1}" }
      @faults.empty?
    end

    private

    def scripts_at(path)
      found = File.directory?(path) ? Dir.glob("*.rb", base: path).map { File.join(path, _1) } : [path]
      found.any? && File.file?(found.first) ? found : raise(Error, "no script at #{path}")
    end

    # Scripts with one name, such as a suite's many benchmark.rb, are told apart by their folders.
    def name_of(script)
      name = File.basename(script, ".rb")
      shared = @scripts.count { File.basename(_1, ".rb") == name } > 1
      shared ? File.join(File.basename(File.dirname(script)), name) : name
    end

    def loop?(name) = name.start_with?("loop_") || @options[:loops].include?(name)

    # A Measurement for each contender, or nil where it went wrong.
    def compare(script)
      warn name_of(script)
      expected = nil
      @contenders.map do |contender|
        runs = Array.new(@options[:runs]) { measure(script, contender) }
        outputs = runs.reject(&:failure).map { comparable(_1.output) }
        expected ||= outputs.first
        fault = runs.filter_map(&:failure).first || ("printed something else" unless outputs.all?(expected))
        @faults << "#{name_of(script)} on #{contender.name}: #{fault}" if fault
        runs.min_by(&:wall) unless fault
      end
    end

    def comparable(output) = @options[:ignore] ? output.lines.grep_v(@options[:ignore]).join : output

    def measure(script, contender)
      Dir.mktmpdir("rvm-store") do |store|
        run = lambda do |*extra|
          command = [*contender.command, *("-j:store=#{store}" if contender.store), *extra, script, *@arguments]
          Measurement.new(command, chdir: Dir.pwd, timeout: @options[:timeout])
        end
        WARMING_RUNS.times { run.call } if contender.store == :warm
        run.call("-j:train") if contender.store == :trained
        run.call
      end
    end

    def print_figure(title, rows, figure)
      label, style = FIGURES[figure]
      figures = rows.map { |_, measurements| measurements.map { _1&.public_send(figure) } }
      means = figures.transpose.map { |column| Bench.geometric_mean(column) if column.all? }
      cells = ->(numbers) { numbers.map { _1 ? format(style, _1) : "-" } }
      Bench.print_table([["#{title}: #{label}", *@contenders.map(&:name)],
                         *rows.zip(figures).map { |(name, _), numbers| [name, *cells[numbers]] },
                         ["geometric mean", *cells[means]], *(speed_rows(means) if figure == :wall)])
    end

    def speed_rows(means)
      baselines = @contenders.zip(means).reject { |contender, _| contender.rvm? }
      baselines = [[@contenders.first, means.first]] if baselines.empty?
      baselines.map do |contender, baseline|
        ["speed against #{contender.name}", *means.map { baseline && _1 ? format("%.2fx", baseline / _1) : "-" }]
      end
    end
  end
end
