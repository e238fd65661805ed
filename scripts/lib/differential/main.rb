# The differential fuzzer behind scripts/fuzz-jit.

require "optparse"
require_relative "comparison"
require_relative "generator"
require_relative "shrinker"
require_relative "stale_records"

options = { seed: 1, count: 100, failures: File.join(Project::BUILD, "fuzz-jit") }
parser = OptionParser.new("Usage: scripts/fuzz-jit [options]\nWith RVM_CRUBY set, also compares with that CRuby.")
parser.on("--seed N", Integer, "The first program's seed, which also chooses its JIT options (default: 1)")
parser.on("--count N", Integer, "Programs to run (default: 100)")
parser.on("--stale", "Train on a project, change it, and run it on the records that are then stale")
parser.on("--rvm PATH", "Test this binary instead of building build/rvm")
parser.on("--failures DIR", "Where failing programs are saved (default: build/fuzz-jit)")
parser.on("--[no-]shrink", "Make failing programs small before saving them (default: yes)")
parser.on("--print", "Print the seed's program and stop")
begin
  parser.parse!(into: options)
  raise OptionParser::NeedlessArgument, ARGV.first unless ARGV.empty?
rescue OptionParser::ParseError => e
  abort "scripts/fuzz-jit: #{e.message}"
end

def save_failure(program, seed, setting, folder)
  path = File.join(FileUtils.mkdir_p(folder).first, "seed_#{seed}.rb")
  File.write(path, program.to_s)
  puts "  rvm -j:wait #{[*setting.options, path, setting.rounds].join(" ")}"
end

def passes?(comparison, seed, options)
  program = Differential::Generator.new(seed).program
  setting = Differential::SETTINGS[seed % Differential::SETTINGS.size]
  [:with_jit, (:with_cruby if Project::CRUBY)].compact.all? do |check|
    problem = comparison.public_send(check, program.to_s, setting) or next true
    puts "seed #{seed}, #{check.to_s.tr("_", " ")}: #{problem == :idle ? "nothing was compiled" : problem}"
    if options.fetch(:shrink, true)
      program = Differential::Shrinker.shrink(program) do |smaller|
        comparison.public_send(check, smaller.to_s, setting).to_s.start_with?(problem.to_s[/\A\w+ ?"?/])
      end
    end
    save_failure(program, seed, setting, options[:failures])
    false
  end
end

def survives_stale_records?(records, seed, options)
  problem = records.check(seed) or return true
  FileUtils.cp_r(records.folder, copy = File.join(FileUtils.mkdir_p(options[:failures]).first, "stale_#{seed}"))
  puts "seed #{seed}: #{problem}", "  the project is in #{copy}"
  false
end

if options[:print]
  puts Differential::Generator.new(options[:seed]).program.to_s
  exit
end

$stdout.sync = true
Project.build("rvm") unless options[:rvm]
failed = Dir.mktmpdir("rvm-fuzz") do |folder|
  kind, check = options[:stale] ? [Differential::StaleRecords, :survives_stale_records?] : [Differential::Comparison, :passes?]
  comparison = kind.new(File.expand_path(options[:rvm] || Project::RVM), folder)
  (options[:seed]...options[:seed] + options[:count]).count { |seed| !send(check, comparison, seed, options) }
end
puts "#{options[:count] - failed} programs agreed, #{failed} differed"
exit failed.zero?
