# Compares and patches two lists of lines with Diff::LCS (Debian: ruby-diff-lcs). An argument sets the repetitions.
require "diff/lcs"

before = Array.new(300) { |index| "line #{index * 7 % 101}" }
after = before.reject.with_index { |_, index| (index % 13).zero? }.map { _1.sub("line 4", "row 4") }

changes = patched = nil
Integer(ARGV[0] || 14_000).times do
  changes = Diff::LCS.diff(before, after)
  patched = Diff::LCS.patch!(before, changes)
end
puts changes.size, patched == after
