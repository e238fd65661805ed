# Reading and writing the bytes of an IO::Buffer.
class IO::Buffer
  # The directive of Array#pack for each type. A capital letter in a type's name means big-endian.
  TYPES = { U8: "C", S8: "c", u16: "S<", U16: "S>", s16: "s<", S16: "s>", u32: "L<", U32: "L>", s32: "l<", S32: "l>",
            u64: "Q<", U64: "Q>", s64: "q<", S64: "q>", f32: "e", F32: "g", f64: "E", F64: "G" }.freeze
  private_constant :TYPES

  def self.size_of(type)
    return type.sum { |each| size_of(each) } if Primitive.array?(type)
    raise ArgumentError, "Invalid type name!" unless TYPES.key?(type)

    type[1..].to_i / 8
  end

  def get_string(offset = 0, length = nil, encoding = nil)
    offset, length = range(offset, length)
    raise InvalidatedError, "Buffer has been invalidated!" unless valid?

    bytes = null? ? String.new : @__storage.byteslice(@__start + offset, length)
    bytes.force_encoding(encoding || Encoding::BINARY)
  end

  def set_string(text, offset = 0, length = nil, source_offset = 0)
    text = Primitive.to_str(text)
    source_offset = Sizes.check(source_offset || 0, "Offset")
    raise ArgumentError, "The given source offset is bigger than the source itself!" if source_offset > text.bytesize

    offset, length = range(offset, length || (text.bytesize - source_offset))
    if source_offset + length > text.bytesize
      raise ArgumentError, "Specified source offset+length is bigger than the source size!"
    end
    raise AccessError, "Buffer is not writable!" if readonly? || frozen?
    raise InvalidatedError, "Buffer is invalid!" unless valid?

    Primitive.store_bytes(@__storage, @__start + offset, text.byteslice(source_offset, length)) unless null?
    length
  end

  def copy(source, ...) = set_string(expect_buffer(source).get_string, ...)
  def <=>(other) = (size <=> expect_buffer(other).size).nonzero? || get_string <=> other.get_string

  def clear(byte, offset = 0, length = nil)
    offset, length = range(offset, length)
    set_string([byte].pack("C") * length, offset)
    self
  end

  def get_value(type, offset) = get_string(offset, checked_width(type, offset)).unpack1(TYPES[type])

  def set_value(type, offset, value)
    checked_width(type, offset)
    offset + set_string([value].pack(TYPES[type]), offset)
  end

  def get_values(types, offset)
    raise ArgumentError, "Argument buffer_types should be an array!" unless Primitive.array?(types)

    types.map { |type| get_value(type, offset).tap { offset += IO::Buffer.size_of(type) } }
  end

  def set_values(types, offset, values)
    raise ArgumentError, "Argument buffer_types should be an array!" unless Primitive.array?(types)
    raise ArgumentError, "Argument values should be an array!" unless Primitive.array?(values)
    raise ArgumentError, "Argument buffer_types and values should have equal length!" if types.size != values.size

    types.zip(values).inject(offset) { |position, (type, value)| set_value(type, position, value) }
  end

  def each(type = :U8, offset = 0, count = nil)
    return to_enum(:each, type, offset, count) unless block_given?

    width = IO::Buffer.size_of(type)
    Sizes.check(count || ((size - offset) / width), "Count").times do |index|
      position = offset + (index * width)
      yield position, get_value(type, position)
    end
    self
  end

  def values(type = :U8, offset = 0, count = nil) = each(type, offset, count).map { |_, value| value }

  def each_byte(offset = 0, count = nil)
    return to_enum(:each_byte, offset, count) unless block_given?

    each(:U8, offset, count) { |_, byte| yield byte }
  end

  def hexdump(offset = 0, length = nil, width = 16)
    raise ArgumentError, "Width must be at least 1!" if Sizes.check(width, "Width") < 1
    return if null?

    bytes = get_string(offset, length && [length, size - offset].min).bytes
    rows = bytes.each_slice(width).with_index.map do |row, index|
      digits = row.map { |byte| format(" %02x", byte) }.join
      format("0x%08x %s %s", offset + (index * width), digits.ljust(3 * width), row.pack("C*").tr("^ -~", "."))
    end
    rows.join("\n")
  end

  { :& => :and!, :| => :or!, :^ => :xor! }.each do |operator, in_place|
    define_method(operator) { |mask| dup.public_send(in_place, mask) }

    define_method(in_place) do |mask|
      pattern = expect_buffer(mask).get_string.bytes
      raise MaskError, "Zero-length mask given!" if pattern.empty?
      raise MaskError, "Mask overlaps source buffer!" if mask.overlaps?(@__storage, @__start, size)

      set_string(get_string.bytes.zip(pattern.cycle).map { |byte, bits| byte.public_send(operator, bits) }.pack("C*"))
      self
    end
  end

  def ~ = dup.not!

  def not!
    set_string(get_string.bytes.map(&:~).pack("C*"))
    self
  end

  # These four move at least `length` bytes, and give the count or a negated errno.
  def read(io, length = nil, offset = 0) = fill(length, offset) { |room, _| io.sysread(room) }
  def pread(io, from, length = nil, offset = 0) = fill(length, offset) { |room, done| io.pread(room, from + done) }
  def write(io, length = nil, offset = 0) = drain(length, offset) { |bytes, _| io.syswrite(bytes) }
  def pwrite(io, from, length = nil, offset = 0) = drain(length, offset) { |bytes, done| io.pwrite(bytes, from + done) }

  protected

  def overlaps?(storage, start, length)
    @__storage.equal?(storage) && start < @__start + size && @__start < start + length
  end

  private

  def expect_buffer(object)
    return object if IO::Buffer === object

    raise TypeError, "wrong argument type #{object.nil? ? "nil" : object.class} (expected IO::Buffer)"
  end

  def checked_width(type, offset)
    width = IO::Buffer.size_of(type)
    return width if Sizes.check(offset, "Offset") + width <= size

    raise ArgumentError, "Type extends beyond end of buffer! (offset=#{offset} > size=#{size})"
  end

  def fill(length, offset)
    repeat(length, offset) { |done| set_string(yield(size - offset - done, done), offset + done) }
  end

  def drain(length, offset) = repeat(length, offset) { |done| yield get_string(offset + done), done }

  def repeat(length, offset)
    _, least = range(offset, length)
    done = 0
    done += yield done while done < least || (done == 0 && offset < size)
    done
  rescue EOFError
    done
  rescue SystemCallError => error
    -error.errno
  end
end
