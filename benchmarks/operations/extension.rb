# Calls between Ruby and C, and the contents of objects from C. It needs gcc and the installed Ruby's headers.

require_relative "../../test/support/extension"
require TestExtension.probe

successor = ->(number) { number + 1 }
size = ->(count) { count }

operations("", size, {
  "calling C" => ->(count) { count.times { Probe.type(count) } },
  "calling Ruby from C" => ->(count) { Probe.call_often(successor, count) },
  "yielding from C" => ->(count) { Probe.count(count, &successor) },
  "raising through C" => ->(count) { count.times { Probe.swallowing { raise "stop" } } },
  "a short blocking call" => ->(count) { Probe.block_briefly(count) },
  "building an Array" => ->(count) { Probe.build_array(count).size },
  "building a String" => ->(count) { Probe.filled(count).size },
  "building a Hash" => ->(count) { Probe.build_hash(count).size },
  "reading a new Array of Strings" => ->(count) { Probe.total_length(Array.new(count) { +"item" }) },
  "reading a Hash" => ->(count) { Probe.each_entry(Array.new(count) { [_1, _1] }.to_h) { 0 }.size },
  "RARRAY_ASET around a block" => ->(count) { Probe.map_in_place(Array.new(count, 1), &successor).sum },
  "making data objects" => ->(count) { Array.new(count) { Probe::GuardedBox.new }.size },
  "pushing to an Array that C holds" => lambda do |count|
    list = Probe.hold([])
    count.times { (list << _1) && Probe.last_held }
  end
})

operation("collecting with many mirrors", size: 100_000) do |count|
  kept = Probe.build_array(count)
  -> { GC.start || kept.size }
end
