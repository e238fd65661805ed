# Core methods that are written in Ruby must not let another thread in, as native ones do not.

require "timeout"

test "another thread never finds a collection in the middle of a core method" do
  table = (1..1000).to_h { |number| [number, number] }
  set = Set.new(1..1000)
  turns = 0
  writer = Thread.new do
    loop do
      table[-1] = set << -1
      table.delete(-1) && set.delete(-1)
      turns += 1
      Thread.pass
    end
  end
  [table.invert, table.rassoc(999), table.sort, table.min, set.sort, set & set] while turns < 4 && writer.alive?
  assert writer.alive?
ensure
  writer.kill.join
end

test "a core method that never ends can still be interrupted" do
  assert_raises(Timeout::Error) { Timeout.timeout(0.01) { [1].cycle(&:itself) } }
end
