# Runs clang-tidy as little as possible.
#
# A source is skipped if it has passed with the same text, project headers, flags and checks. The rest are read
# several at a time as one translation unit, since nearly all of clang-tidy's time goes into the headers they share.
# Only a source checked alone can fail: together, two of them may merely have a private name in common.

require "digest"
require "etc"
require "json"
require "shellwords"
require_relative "../parallel"
require_relative "../project"
require_relative "../subprocess"

module Lint
  class ClangTidy
    CONFIG = File.join(Project::ROOT, ".clang-tidy")
    GROUP_SIZE = 12
    TIMEOUT = 600

    # `inputs` are the source's own path and those of the project headers it includes, however indirectly.
    Source = Struct.new(:path, :flags, :inputs)

    def initialize
      @includes = {}
      @digests = Hash.new { |digests, path| digests[path] = Digest::SHA256.file(path).hexdigest }
    end

    # Whether all of `files` pass. A header is checked through a source that includes it.
    def check(files)
      chosen = files.filter_map { |file| source_for(File.expand_path(file)) }.uniq
      stale = chosen.reject { |source| File.exist?(stamp(source)) }
      groups = stale.group_by(&:flags).values.flat_map { |alike| alike.each_slice(GROUP_SIZE).to_a }
      Parallel.map(groups, jobs: Etc.nprocessors) { |group| check_group(group) }.all?
    end

    private

    def check_group(group)
      result = tidy(group)
      if result.success?
        FileUtils.touch(group.map { |source| stamp(source) })
      elsif group.one?
        warn result.stdout + "clang-tidy: #{group.first.path}: #{result.ending}"
        return false
      else
        return regroup(group, result.stdout).map { |part| check_group(part) }.all?
      end
      true
    end

    # Sets apart the sources that were complained about, or all of them if the complaint is about a header.
    def regroup(group, output)
      blamed = output.scrub.scan(/^(.+?):\d+:\d+: error:/).flatten
      suspects, others = group.partition { |source| blamed.include?(source.path) }
      suspects.empty? ? group.each_slice(1) : [*suspects.each_slice(1), others].reject(&:empty?)
    end

    def tidy(group)
      Dir.mktmpdir("rvm-tidy") do |folder|
        unit = File.join(folder, "group.cpp")
        File.write(unit, group.map { |source| "#include \"#{source.path}\"\n" }.join)
        unit = group.first.path if group.one?
        command = ["clang-tidy", "--quiet", "--config-file=#{CONFIG}", unit, "--", "-w", *group.first.flags]
        Subprocess.run(command, chdir: Project::BUILD, timeout: TIMEOUT)
      end
    end

    def source_for(path)
      sources.find { |source| source.path == path } || sources.find { |source| source.inputs.include?(path) }
    end

    def sources
      @sources ||= JSON.parse(File.read(File.join(Project::BUILD, "compile_commands.json"))).filter_map do |entry|
        path = File.expand_path(entry["file"], Project::BUILD)
        next if !path.end_with?(".cpp") || path.start_with?("#{Project::BUILD}/")

        flags = entry["command"].shellsplit.grep(/\A-(I|D|U|std=|isystem.)/)
        Source.new(path, flags, inputs_of(path, flags))
      end
    end

    def inputs_of(path, flags)
      folders = flags.grep(/\A-I/) { |flag| File.expand_path(flag.delete_prefix("-I"), Project::BUILD) }
      inputs = [path]
      inputs.each { |input| inputs.concat(includes_of(input, folders) - inputs) }
    end

    def includes_of(path, folders)
      @includes[path] ||= File.read(path).scrub.scan(/^\s*#\s*include "(.+?)"/).filter_map do |(name)|
        [File.dirname(path), *folders].map { |folder| File.expand_path(name, folder) }.find { File.file?(_1) }
      end
    end

    # An empty file whose existence records a pass.
    def stamp(source)
      @version ||= IO.popen(%w[clang-tidy --version], &:read)[/version .*/]
      @cache ||= Project.cache("clang-tidy")
      facts = [@version, *source.flags, *[CONFIG, *source.inputs].map(&@digests)]
      File.join(@cache, Digest::SHA256.hexdigest(facts.join("\n")))
    end
  end
end
