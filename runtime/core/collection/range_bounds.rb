# What follows from a Range's two ends: comparison, membership and extremes.
class Range
  module Bounds
    def self.same?(range, other, operator)
      return true if Primitive.same?(range, other)
      return false unless Primitive.range?(other) && range.exclude_end? == other.exclude_end?
      [range.begin, range.end].__send__(operator, [other.begin, other.end])
    end

    def self.linear?(value)
      Primitive.kind_of?(value, Numeric) || Primitive.kind_of?(value, Time) || Primitive.responds_to?(value, :to_int)
    end

    def self.empty?(first, last, exclusive)
      return false if first.nil? || last.nil?
      order = Primitive.loose_order(first, last)
      !(exclusive ? order < 0 : order <= 0)
    end

    def self.covers_range?(outer, inner)
      return false if (!outer.end.nil? && inner.end.nil?) || (!outer.begin.nil? && inner.begin.nil?)
      return false if empty?(inner.begin, inner.end, inner.exclude_end?)
      return false unless inner.begin.nil? || Primitive.range_covers?(outer, inner.begin)
      return !inner.end.nil? || inner.exclude_end? || !outer.exclude_end? if outer.end.nil?
      order = Primitive.loose_order(outer.end, inner.end)
      return order > 0 if outer.exclude_end? && !inner.exclude_end?
      order >= 0 || (order < 0 && inner.exclude_end? && !outer.exclude_end? && covers_greatest?(outer, inner))
    end

    def self.greatest(range, count)
      count = Primitive.to_long(count)
      count < 0 ? raise(ArgumentError, "negative size (#{count})") : range.reverse_each.first(count)
    end

    def self.covers_greatest?(outer, inner)
      greatest = inner.max
      !greatest.nil? && Primitive.loose_order(outer.end, greatest) >= 0
    rescue TypeError
      false
    end
  end
  private_constant :Bounds

  def ==(other) = Bounds.same?(self, other, :==)
  def eql?(other) = Bounds.same?(self, other, :eql?)
  def hash = [Range, Primitive.range_begin(self), Primitive.range_end(self), Primitive.range_excludes_end?(self)].hash
  def to_s = "#{Primitive.range_begin(self)}#{exclude_end? ? "..." : ".."}#{Primitive.range_end(self)}"

  def inspect
    dots = exclude_end? ? "..." : ".."
    return "(... #{dots} ...)" unless Primitive.begin_visit(:inspect, self)
    begin
      first = Primitive.range_begin(self)
      last = Primitive.range_end(self)
      return "nil#{dots}nil" if first.nil? && last.nil?
      "#{Primitive.inspect(first) unless first.nil?}#{dots}#{Primitive.inspect(last) unless last.nil?}"
    ensure
      Primitive.end_visit(:inspect, self)
    end
  end

  def cover?(value)
    first = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    if Primitive.fixnum?(value) && Primitive.fixnum?(first) && Primitive.fixnum?(last)
      return first <= value && (Primitive.range_excludes_end?(self) ? value < last : value <= last)
    end
    Primitive.range?(value) ? Bounds.covers_range?(self, value) : Primitive.range_covers?(self, value)
  end

  def include?(value)
    first = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    linear = Primitive.fixnum?(first) || Bounds.linear?(first) || Bounds.linear?(last)
    return Primitive.range_covers?(self, value) if linear
    return true if first.nil? && last.nil? && Bounds.linear?(value)
    raise TypeError, "cannot determine inclusion in beginless/endless ranges" if first.nil? || last.nil?
    return super unless Primitive.string?(first) && Primitive.string?(last)
    return false unless (text = Primitive.try_to_str(value))
    single = first.bytesize == 1 && last.bytesize == 1 && first.ascii_only? && last.ascii_only?
    single ? text.bytesize == 1 && Primitive.range_covers?(self, text) : super(text)
  end
  alias member? include?

  def overlap?(other)
    unless Primitive.range?(other)
      raise TypeError, "wrong argument type #{Primitive.class_of(other)} (expected Range)"
    end
    [self, other].repeated_permutation(2) do |one, two|
      return false if Bounds.empty?(one.begin, two.end, two.exclude_end?)
    end
    return !(self.begin <=> other.begin).nil? unless self.begin.nil? || other.begin.nil?
    !(self.begin.nil? && other.begin.nil?) || self.end.nil? || other.end.nil? || !(self.end <=> other.end).nil?
  end

  def min(count = (no_count = true; nil))
    raise RangeError, "cannot get the minimum of beginless range" if self.begin.nil?
    if block_given?
      raise RangeError, "cannot get the minimum of endless range with custom comparison method" if self.end.nil?
      return super
    end
    return first(count) unless no_count
    order = self.end.nil? ? -1 : Primitive.compare_values(self.begin, self.end)
    order > 0 || (order == 0 && exclude_end?) ? nil : self.begin
  end

  def max(count = nil)
    last = self.end
    raise RangeError, "cannot get the maximum of endless range" if last.nil?
    if block_given? || count || (exclude_end? && !Primitive.kind_of?(last, Numeric))
      whole = Primitive.integer?(last) && (self.begin.nil? || Primitive.integer?(self.begin))
      return Bounds.greatest(self, count) if whole && !block_given?
      return super unless self.begin.nil?
      Walk.refuse(last) if count && !block_given?
      raise RangeError, "cannot get the maximum of beginless range with custom comparison method"
    end
    order = self.begin.nil? ? -1 : Primitive.compare_values(self.begin, last)
    return order > 0 ? nil : last if order > 0 || !exclude_end?
    raise TypeError, "cannot exclude non Integer end value" unless Primitive.integer?(last)
    return if order == 0
    unless self.begin.nil? || Primitive.integer?(self.begin)
      raise TypeError, "cannot exclude end value with non Integer begin value"
    end
    last - 1
  end

  def minmax = block_given? ? super : [min, max]
end
