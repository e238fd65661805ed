# Comparable.

class Grade
  include Comparable

  attr_reader :points

  def initialize(points) = @points = points
  def <=>(other) = @points <=> other.points
end

operations "Comparable#", ->(size) { numbers(size).map { Grade.new(_1) } }, {
  "<" => ->(grades) { grades.count { _1 < grades[0] } },
  "==" => ->(grades) { grades.count { _1 == grades[0] } },
  "between?" => ->(grades) { grades.count { _1.between?(grades[0], grades[1]) } },
  "<=> in max" => ->(grades) { grades.max.points },
  "<=> in sort" => ->(grades) { grades.sort.first.points }
}

operations "Comparable#", ->(size) { numbers(size) }, {
  "between? of Integers" => ->(list) { list.count { _1.between?(10, 500) } },
  "clamp" => ->(list) { list.map { _1.clamp(10, 500) } },
  "clamp to a Range" => ->(list) { list.map { _1.clamp(10..500) } }
}
