# Remembers which examples of a file the reference Ruby passes, by that Ruby's version and the file's text.

require "digest"
require "json"
require_relative "../project"

module Spec
  class Baseline
    def initialize(ruby:, root:, runner:)
      @root = root
      @runner = runner
      @cache = Project.cache("spec", Digest::SHA256.hexdigest(IO.popen([ruby, "-v"], &:read))[0, 16])
    end

    def passes(file)
      entry = File.join(@cache, Digest::SHA256.hexdigest(file + File.binread(File.join(@root, file))))
      return JSON.parse(File.read(entry, encoding: "UTF-8")) if File.exist?(entry)

      outcome = @runner.run(file)
      warn "baseline: #{file}: #{outcome.abnormal_end}" if outcome.abnormal_end
      if outcome.complete?
        File.write("#{entry}.#{Process.pid}", JSON.generate(outcome.passed_ids))
        File.rename("#{entry}.#{Process.pid}", entry)
      end
      outcome.passed_ids
    end
  end
end
