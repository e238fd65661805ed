# What happened when one spec file ran, read from the driver's log.

module Spec
  class Outcome
    # `id` is the description and its occurrence in the file, since descriptions repeat.
    Example = Struct.new(:id, :passed, :error)

    # `stray_errors` were raised outside any example, as when the file does not load.
    attr_reader :examples, :stray_errors

    def self.parse(log, process, spec_root)
      records = log.b.split("\x1E").map { |record| record.force_encoding("UTF-8").scrub.split("\x1F", 2) }
      new(records, process, spec_root)
    end

    def initialize(records, process, spec_root)
      @process = process
      @location = %r{^(?:#{Regexp.escape(spec_root)}|ruby)/[^:\n]*?([^:/\n]+:\d+)}
      @examples = []
      @stray_errors = []
      @occurrences = Hash.new(0)
      records.each { |kind, text| read(kind, text) }
    end

    def passed_ids = examples.select(&:passed).map(&:id)

    def complete? = abnormal_end.nil?

    # Why the process did not reach the end of the file, or nil if it did.
    def abnormal_end
      return if @finished && !@process.timed_out && @process.status.exited?

      place = " in #{@running.id.first.inspect}" if @running
      [@process.ending + place.to_s, @process.stderr.scrub.lines.first&.strip].compact.join(": ")
    end

    private

    def read(kind, text)
      case kind
      when "start" then examples << (@running = Example.new([text, @occurrences[text] += 1]))
      when "error" then add_error(text)
      when "backtrace" then text.match(@location) { |match| @last_error.prepend("#{match[1]}: ") }
      when "pass", "fail" then end_example(kind == "pass")
      when "finish" then @finished = true
      end
    end

    def add_error(message)
      @last_error = message.split.join(" ")
      @running ? @running.error ||= @last_error : stray_errors << @last_error
    end

    def end_example(passed)
      @running&.passed = passed
      @running = nil
    end
  end
end
