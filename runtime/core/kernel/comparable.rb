# Comparable.

module RVM
  module Comparison
    # The sign of `left <=> right`, which has to have one.
    def self.sign(left, right)
      order = left <=> right
      return order if Primitive.fixnum?(order)

      if Primitive.same?(order, nil)
        literal = [nil, true, false].include?(right) || Primitive.fixnum?(right) || Float === right || Symbol === right
        raise ArgumentError, "comparison of #{Primitive.class_of(left)} with " \
                             "#{literal ? right.inspect : Primitive.class_of(right)} failed"
      end
      sign_of(order)
    end

    def self.sign_of(order)
      return 1 if order > 0

      order < 0 ? -1 : 0
    end
  end
end

module Comparable
  def <(other) = RVM::Comparison.sign(self, other) < 0
  def <=(other) = RVM::Comparison.sign(self, other) <= 0
  def >(other) = RVM::Comparison.sign(self, other) > 0
  def >=(other) = RVM::Comparison.sign(self, other) >= 0
  def between?(min, max) = RVM::Comparison.sign(self, min) >= 0 && RVM::Comparison.sign(self, max) <= 0

  def ==(other)
    return true if Primitive.same?(self, other)
    return false unless Primitive.begin_visit(:<=>, self, other)

    begin
      order = self <=> other
    ensure
      Primitive.end_visit(:<=>, self, other)
    end
    !Primitive.same?(order, nil) && RVM::Comparison.sign_of(order) == 0
  end

  def clamp(min, max = (ranged = true))
    if ranged
      raise TypeError, "wrong argument type #{Primitive.class_of(min)} (expected Range)" unless Primitive.range?(min)

      max = Primitive.range_end(min)
      raise ArgumentError, "cannot clamp with an exclusive range" if !max.nil? && Primitive.range_excludes_end?(min)

      min = Primitive.range_begin(min)
    end
    if !min.nil? && !max.nil? && RVM::Comparison.sign(min, max) > 0
      raise ArgumentError, "min argument must be less than or equal to max argument"
    end

    order = min.nil? ? 1 : RVM::Comparison.sign(self, min)
    return order == 0 ? self : min if order <= 0

    !max.nil? && RVM::Comparison.sign(self, max) > 0 ? max : self
  end
end
