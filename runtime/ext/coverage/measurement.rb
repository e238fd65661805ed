# One run of Coverage, from its set-up to its last result: the files loaded meanwhile, and what their counters count.

module RVM
  class Measurement
    Source = Struct.new(:line_count, :lines, :branches)

    class << self
      attr_accessor :current

      def add(...) = current.add(...)
    end

    attr_reader :state

    # If nothing is asked for, a file's result is just its lines.
    def initialize(kinds, evals)
      @kinds = kinds
      @sources = {}
      @state = :suspended
      @is_plain = kinds.empty? && !evals
      lines = @is_plain || kinds.intersect?(%i[lines oneshot_lines])
      Primitive.coverage_set_up(lines, kinds.include?(:branches), kinds.include?(:methods), evals)
    end

    def state=(state)
      Primitive.coverage_switch((@state = state) == :running)
    end

    # A file that is loaded again starts afresh. An eval adds to the file that it names.
    def add(path, is_eval, last_line, lines, branches)
      @sources[path] = Source.new(0, [], []) unless is_eval && @sources.key?(path)
      source = @sources[path]
      source.line_count = [source.line_count, last_line].max
      source.lines.concat(lines)
      source.branches.concat(branches)
    end

    def result
      @calls = calls_by_path if @kinds.include?(:methods)
      @passages = Primitive.coverage_first_passages.each_with_index.to_h if @kinds.include?(:oneshot_lines)
      @sources.to_h do |path, source|
        [path, @is_plain ? line_counts(source) : @kinds.to_h { |kind| [kind, part(kind, path, source)] }]
      end.freeze
    end

    private

    def part(kind, path, source)
      case kind
      when :lines then line_counts(source)
      when :oneshot_lines then first_lines(source)
      when :branches then branch_counts(source)
      else @calls.fetch(path) { {} }
      end
    end

    def line_counts(source)
      counts = Array.new(source.line_count)
      source.lines.each { |line, counter| counts[line - 1] = counts[line - 1].to_i + Primitive.coverage_count(counter) }
      counts.freeze
    end

    def first_lines(source)
      passed = source.lines.select { |_, counter| @passages.key?(counter) }
      passed.sort_by { |_, counter| @passages[counter] }.map(&:first).freeze
    end

    # Branches and their arms are numbered together.
    def branch_counts(source)
      number = -1
      source.branches.to_h do |arms, kind, *area|
        [[kind, number += 1, *area],
         arms.to_h { |counter, arm, *place| [[arm, number += 1, *place], Primitive.coverage_count(counter)] }]
      end
    end

    def calls_by_path
      rows = Primitive.coverage_method_counts(Primitive.live_objects(Module))
      rows.reverse.each_with_object({}) do |(path, count, *method), calls|
        counts = calls[path] ||= {}
        counts[method] = counts.fetch(method, 0) + count
      end
    end
  end
end
