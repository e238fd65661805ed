# A Range's members and extremes.
class Range
  module Bounds
    def self.linear?(value)
      Primitive.kind_of?(value, Numeric) || Primitive.kind_of?(value, Time) || Primitive.responds_to?(value, :to_int)
    end

    def self.greatest(range, count)
      count = Primitive.to_long(count)
      count < 0 ? raise(ArgumentError, "negative size (#{count})") : range.reverse_each.first(count)
    end
  end
  private_constant :Bounds

  def cover?(value)
    first = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    if Primitive.fixnum?(value) && Primitive.fixnum?(first) && Primitive.fixnum?(last)
      return first <= value && (Primitive.range_excludes_end?(self) ? value < last : value <= last)
    end
    Primitive.range?(value) ? Primitive.range_covers_range?(self, value) : Primitive.range_covers?(self, value)
  end

  def include?(value)
    first = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    if Primitive.fixnum?(value) && Primitive.fixnum?(first) && Primitive.fixnum?(last)
      return first <= value && (Primitive.range_excludes_end?(self) ? value < last : value <= last)
    end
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

  def min(count = (no_count = true; nil))
    first = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    return first if no_count && !block_given? && Primitive.fixnum?(first) && Primitive.fixnum?(last) && first < last
    raise RangeError, "cannot get the minimum of beginless range" if first.nil?
    if block_given?
      raise RangeError, "cannot get the minimum of endless range with custom comparison method" if last.nil?
      return super
    end
    return first(count) unless no_count
    order = last.nil? ? -1 : Extremes.order(first, last)
    order > 0 || (order == 0 && Primitive.range_excludes_end?(self)) ? nil : first
  end

  def max(count = nil)
    first = Primitive.range_begin(self)
    last = Primitive.range_end(self)
    exclusive = Primitive.range_excludes_end?(self)
    if !count && !block_given? && Primitive.fixnum?(first) && Primitive.fixnum?(last) && first < last
      return exclusive ? last - 1 : last
    end
    raise RangeError, "cannot get the maximum of endless range" if last.nil?
    if block_given? || count || (exclusive && !Primitive.integer?(last) && !Primitive.kind_of?(last, Numeric))
      whole = Primitive.integer?(last) && (first.nil? || Primitive.integer?(first))
      return Bounds.greatest(self, count) if whole && !block_given?
      return super unless first.nil?
      Walk.refuse(last) if count && !block_given?
      raise RangeError, "cannot get the maximum of beginless range with custom comparison method"
    end
    order = first.nil? ? -1 : Extremes.order(first, last)
    return order > 0 ? nil : last if order > 0 || !exclusive
    raise TypeError, "cannot exclude non Integer end value" unless Primitive.integer?(last)
    return if order == 0
    return last - 1 if first.nil? || Primitive.integer?(first)
    raise TypeError, "cannot exclude end value with non Integer begin value"
  end

  def minmax = block_given? ? super : [min, max]
end
