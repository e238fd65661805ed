# What each pass does to the IR. PASS.snap holds cases: a title, Ruby that defines `example`, a call of it, and the IR.
#
# A case that "changes" shows the IR before and after the first run of the pass that alters it. One that "keeps" shows
# what the last run has to leave alone. `scripts/test --refresh test/jit/passes` rewrites the IR in all of them.

require_relative "../../support/jit"

SNAPSHOTS = Dir[File.join(__dir__, "*.snap")]
CASE = /^(== (changes|keeps): .*?\n(.*?)^(example.*?\n))(.*?)(?=^== |\z)/m

# The IR before and after each run of the pass.
def runs_of(pass, definitions, call)
  log = succeeding(*EAGER, "-j:no-osr", "-j:v=3", script: definitions + (call * 5)).stderr
  stages = log.scan(/after (\w+): Object#example .*?\n(.*?\n)\n/m)
  stages.each_cons(2).filter_map { |(_, before), (name, after)| [before, after] if name == pass }
end

def side_by_side(before, after)
  left, right = [["before", *before.lines(chomp: true)], ["after", *after.lines(chomp: true)]]
  width = left.map(&:size).max
  Array.new([left.size, right.size].max) { |row| "#{left[row].to_s.ljust(width)} | #{right[row]}".rstrip }.join("\n")
end

def picture(pass, kind, runs)
  if kind == "keeps"
    assert_equal(*runs.last)
    return runs.last.first.chomp
  end
  change = runs.find { |before, after| before != after }
  assert change, "#{pass} changed nothing"
  side_by_side(*change)
end

SNAPSHOTS.each do |path|
  pass = File.basename(path, ".snap")
  test pass do
    recorded = File.read(path)
    assert_equal %w[changes keeps], recorded.scan(CASE).map { _2 }.uniq
    cases = recorded.scan(CASE).map do |source, kind, definitions, call|
      "#{source}\n#{picture(pass, kind, runs_of(pass, definitions, call))}\n"
    end
    next File.write(path, cases.join("\n")) if ENV["RVM_REFRESH_SNAPSHOTS"]

    assert recorded == cases.join("\n"), "The IR differs. Run `scripts/test --refresh test/jit/passes`."
  end
end

test "every pass has a snapshot" do
  passes = File.read(File.join(Project::ROOT, "jit/passes/passes.h")).scan(/^(?:void|bool) (\w+)\(Function&/).flatten
  assert_equal passes.sort, SNAPSHOTS.map { File.basename(_1, ".snap") }.sort
end
