# The errors of IO::Buffer, and its methods that yield.
class IO::Buffer
  include Comparable

  class LockedError < RuntimeError; end
  class AllocationError < RuntimeError; end
  class AccessError < RuntimeError; end
  class InvalidatedError < RuntimeError; end
  class MaskError < ArgumentError; end

  Primitive.define_io_buffer(self)

  def each(type = :U8, offset = 0, count = nil)
    return to_enum(:each, type, offset, count) unless block_given?

    width = Primitive.io_buffer_width(type)
    count = Primitive.io_buffer_count(self, type, offset, count)
    while (count -= 1) >= 0
      yield offset, Primitive.io_buffer_value(self, type, offset)
      offset += width
    end
    self
  end

  def each_byte(offset = 0, count = nil)
    return to_enum(:each_byte, offset, count) unless block_given?

    count = Primitive.io_buffer_count(self, :U8, offset, count)
    while (count -= 1) >= 0
      yield Primitive.io_buffer_value(self, :U8, offset)
      offset += 1
    end
    self
  end
end
