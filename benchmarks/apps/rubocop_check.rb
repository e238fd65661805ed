# Inspects an untidy project with RuboCop, corrects it and inspects it again (Debian: rubocop). An argument sets the repetitions.
%w[tmpdir fileutils json digest rubocop].each { |name| require name }

CONFIG = <<~YAML
  AllCops:
    TargetRubyVersion: 3.1
    NewCops: enable
    SuggestExtensions: false
    UseCache: false
  Layout/LineLength:
    Max: 100
  Style/StringLiterals:
    EnforcedStyle: double_quotes
  Style/Documentation:
    Exclude: ["bin/*"]
  Metrics/MethodLength:
    Max: 8
YAML

def model(name, limit) = <<~RUBY
  class #{name.capitalize}
      RATES = { :day => #{limit}, :night=>#{limit * 2} }
    def initialize( label,stops = Array.new )
      @label=label
      @stops = stops;
    end
    def label
      return @label
    end
    def is_long?()
      if not @stops.size <= #{limit} then true else false end
    end
    def names
      spare = 0
      @stops.select { |s| s != nil }.map { |s| s.to_s }
    end
  end
RUBY

SCRIPT = <<~'RUBY'
  require 'time'
  def report rows, unused
    total = 0
    for row in rows do
      if row[:late]
        unless row[:excused]
          total = total + row[:minutes]
        end
      end
    end
    puts 'late: ' + total.to_s + ' min'
    puts "%d rows" % rows.length if rows.length > 0
  rescue Exception => error
    $stderr.puts "failed: #{error.to_s}"
  end
  report([{late: true, minutes: 12000}], nil) # rubocop:disable Style/NumericLiterals
RUBY

TIDY = <<~RUBY
  # frozen_string_literal: true

  # Says what a ticket costs.
  module Fare
    def self.for(ticket)
      case ticket
      in { zones: Integer => zones } then zones * 140
      in [first, *] then self.for(first)
      end
    end
  end
RUBY

SOURCES = { "bin/report.rb" => SCRIPT, "lib/fare.rb" => TIDY, "lib/broken.rb" => "def open(door\n  door.swing\nend\n",
            "lib/tram.rb" => model("tram", 4), "lib/ferry.rb" => model("ferry", 9) }.freeze

def rubocop(*options)
  status = RuboCop::CLI.new.run(["--cache", "false", "--format", "json", "--out", "report.json", *options, *SOURCES.keys.sort])
  [status, JSON.parse(File.read("report.json"))["files"].to_h { |file| file.values_at("path", "offenses") }]
end

def describe(offenses)
  rows = offenses.map { [*_1["location"].values_at("line", "column"), _1["severity"], _1["cop_name"], _1["message"].lines.first.chomp] }
  rows.sort.map { |row| format("  %d:%d %s %s: %s", *row) }
end

def review
  SOURCES.each { |name, text| File.write(name, text) }
  log = []
  status, files = rubocop
  log << "inspection exits #{status}"
  files.each do |name, offenses|
    log << "#{name}: #{offenses.size} offenses"
    log.concat(describe(offenses)) unless name == "lib/ferry.rb"
  end
  status, files = rubocop("--autocorrect-all")
  fixed = files.values.flatten.select { _1["corrected"] }.map { _1["cop_name"][/\w+/] }.tally
  log << "correction exits #{status}: #{fixed.sort.map { |group, count| "#{count} #{group}" }.join(", ")}"
  SOURCES.each { |name, text| log << "--- #{name}" << (File.read(name) == text ? "unchanged" : File.read(name)) }
  status, files = rubocop("--fail-level", "fatal", "--except", "Style/Documentation")
  log << "second inspection exits #{status}"
  files.each { |name, offenses| log.concat(describe(offenses).map { name + _1 }) }
  log
end

Dir.mktmpdir("lint") do |root|
  Dir.chdir(root) do
    FileUtils.mkdir_p(%w[bin lib])
    File.write(".rubocop.yml", CONFIG)
    log = nil
    Integer(ARGV[0] || 17).times { log = review }
    puts log
  end
end
