# Ranges.

operation "Range#each" do |size|
  lambda do
    total = 0
    (1..size).each { |number| total += number }
    total
  end
end

operations "Range#", ->(size) { 1..size }, {
  "cover?" => ->(range) { range.count { range.cover?(_1 * 2) } },
  "cover? of a Range" => ->(range) { range.count { range.cover?(_1.._1 * 2) } },
  "include?" => ->(range) { range.count { range.include?(_1 * 2) } },
  "==" => ->(range) { range.count { range == (1.._1) } },
  "each_slice" => ->(range) { range.each_slice(4).to_a },
  "first" => ->(range) { range.first(range.end) },
  "hash" => ->(range) { range.map { 0.._1 }.uniq.size },
  "inject" => ->(range) { range.inject(:+) },
  "map" => ->(range) { range.map { _1 * 2 } },
  "min and max" => ->(range) { range.sum { range.min + range.max } },
  "overlap?" => ->(range) { range.count { range.overlap?(_1.._1 * 2) } },
  "reverse_each" => ->(range) { range.reverse_each { _1 } },
  "select" => ->(range) { range.select { _1.even? } },
  "size" => ->(range) { range.sum { range.size } },
  "step" => ->(range) { range.step(2) { _1 } },
  "step of floats" => ->(range) { range.step(0.5) { _1 } },
  "step as a sequence" => ->(range) { range.step(2).map { _1 } },
  "sum with a block" => ->(range) { range.sum { _1 * 2 } },
  "to_a" => ->(range) { range.to_a },
  "to_a of strings" => ->(range) { ("aaa".."zzz").first(range.end) },
  "to_s" => ->(range) { range.map { range.to_s } },
  "bsearch" => ->(range) { range.count { |wanted| range.bsearch { _1 >= wanted } } }
}
