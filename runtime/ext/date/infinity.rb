# A number beyond all others, which old programs use as the end of a range of dates.
class Date
  class Infinity < Numeric
    def initialize(direction = 1)
      super()
      @d = direction <=> 0
    end

    def zero? = false
    def finite? = false
    def infinite? = @d.nonzero?
    def nan? = @d.zero?
    def abs = self.class.new
    def -@ = self.class.new(-@d)
    def +@ = self.class.new(@d)
    def to_f = nan? ? 0 : Float::INFINITY * @d
    def coerce(other) = Numeric === other ? [-@d, @d] : super

    def <=>(other)
      return Primitive.coerce_and_compare(self, other) unless Numeric === other

      Infinity === other || other.infinite? ? @d <=> (other.infinite? || 0) : @d
    end
  end
end
