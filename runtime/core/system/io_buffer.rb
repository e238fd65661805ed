# A fixed run of bytes: its own, a String's, a mapped file's, or part of another buffer's. This file has its life
# cycle, and io_buffer_contents.rb reads and writes it.
class IO::Buffer
  include Comparable

  class LockedError < RuntimeError; end
  class AllocationError < RuntimeError; end
  class AccessError < RuntimeError; end
  class InvalidatedError < RuntimeError; end
  class MaskError < ArgumentError; end

  FLAGS = { EXTERNAL: 1, INTERNAL: 2, MAPPED: 4, FILE: 16, SHARED: 8, LOCKED: 32, READONLY: 128, PRIVATE: 64 }.freeze
  FLAGS.each { |name, bit| const_set(name, bit) }
  LITTLE_ENDIAN = HOST_ENDIAN = 4
  BIG_ENDIAN = NETWORK_ENDIAN = 8
  PAGE_SIZE = Primitive.page_size
  DEFAULT_SIZE = 16 * PAGE_SIZE

  class Map
    Primitive.define_memory_map(self)
  end

  module Sizes
    def self.check(number, name)
      raise TypeError, "not an Integer" unless Primitive.integer?(number)
      raise ArgumentError, "#{name} can't be negative!" if number < 0

      Primitive.to_long(number)
    end
  end
  private_constant :FLAGS, :FILE, :Map, :Sizes

  class << self
    def for(string)
      string = Primitive.to_str(string)
      return over(string.dup.freeze, EXTERNAL | READONLY) unless block_given?

      buffer = over(string, string.frozen? ? EXTERNAL | READONLY : EXTERNAL)
      begin
        yield buffer
      ensure
        buffer.free
      end
    end

    def string(length)
      raise TypeError, "not an Integer" unless Primitive.integer?(length)
      raise ArgumentError, "negative string size (or size too big)" if Primitive.to_long(length) < 0

      text = "\0".b * length
      self.for(text) { |buffer| block_given? ? yield(buffer) : raise(LocalJumpError, "no block given") }
      text
    end

    def map(file, size = nil, offset = 0, flags = 0)
      size &&= Sizes.check(size, "Size")
      offset = Primitive.to_long(offset)
      size = size_to_map(file.size, size, offset)
      shared = flags & PRIVATE == 0
      storage = Primitive.map_file(Map, file.fileno, size, offset, flags & READONLY == 0, shared)
      over(storage, MAPPED | FILE | (flags & READONLY) | (shared ? EXTERNAL | SHARED : PRIVATE))
    end

    private

    def over(storage, flags) = allocate.__send__(:attach, storage, 0, storage.bytesize, flags)

    def size_to_map(available, size, offset)
      raise ArgumentError, "Size can't be zero!" if size == 0
      raise ArgumentError, "Invalid negative or zero file size!" if available <= 0
      raise ArgumentError, "Size can't be larger than file size!" if size && size > available
      raise ArgumentError, "Offset can't be negative!" if offset < 0
      raise ArgumentError, "Offset too large!" if offset + (size || 0) > available

      size || (available - offset)
    end
  end

  def initialize(size = DEFAULT_SIZE, flags = nil)
    size = Sizes.check(size, "Size")
    flags = flags ? Sizes.check(flags, "Flags") : kind_for(size)
    raise AllocationError, "Could not allocate buffer!" if size > 0 && flags & (INTERNAL | MAPPED) == 0

    size == 0 ? detach : attach("\0".b * size, 0, size, flags)
  end

  def initialize_copy(other) = attach(other.get_string, 0, other.size, kind_for(other.size))

  def size = @__size || 0
  def empty? = size == 0
  def null? = @__storage.nil?
  def valid? = @__owner.nil? || @__owner.holds?(@__storage, @__start + size)

  (FLAGS.keys - [:FILE]).each do |name|
    define_method(:"#{name.downcase}?") { flags & FLAGS[name] != 0 }
  end

  def locked
    raise LockedError, "Buffer already locked!" if locked?

    begin
      @__flags |= LOCKED
      yield self
    ensure
      @__flags &= ~LOCKED
    end
  end

  def slice(offset = 0, length = nil)
    offset, length = range(offset, length)
    part = self.class.allocate.attach(@__storage, @__start + offset, length, flags & READONLY)
    # A slice of a String stays good for as long as the String does.
    part.owner = @__owner || self unless external? && !mapped?
    part
  end

  def free
    raise LockedError, "Buffer is locked!" if locked?

    @__storage.clear if flags & FILE != 0
    detach
  end

  def transfer
    raise LockedError, "Cannot transfer ownership of locked buffer!" if locked?

    heir = self.class.allocate.attach(@__storage, @__start, size, flags)
    heir.owner = @__owner
    detach
    heir
  end

  def resize(new_size)
    new_size = Sizes.check(new_size, "Size")
    raise LockedError, "Cannot resize locked buffer!" if locked?
    raise AccessError, "Cannot resize external buffer!" if external?
    raise Errno::EINVAL, "rb_io_buffer_resize:mremap" if new_size == 0 && mapped?
    return detach if new_size == 0

    bytes = get_string(0, [size, new_size].min).ljust(new_size, "\0")
    return attach(bytes, 0, new_size, kind_for(new_size)) unless internal? || mapped?

    attach(flags & FILE == 0 ? @__storage.replace(bytes) : bytes, 0, new_size, flags & ~FILE)
  end

  def to_s
    words = [*("NULL" if null?), *FLAGS.select { |_, bit| flags & bit != 0 }.keys]
    words << "SLICE" if !null? && !internal? && !mapped?
    words << "INVALID" unless valid?
    "#<#{[self.class, format("0x%016x+%d", null? ? 0 : @__storage.object_id + @__start, size), *words].join(" ")}>"
  end

  def inspect
    shown = 512
    return to_s if empty? || !valid?
    return "#{self}\n#{hexdump}" if size <= shown

    "#{self}\n#{hexdump(0, shown)}\n(and #{size - shown} more bytes not printed)"
  end

  protected

  def holds?(storage, length) = @__storage.equal?(storage) && length <= size

  def owner=(buffer)
    @__owner = buffer
  end

  def attach(storage, start, size, flags)
    @__storage = storage
    @__start = start
    @__size = size
    @__flags = flags
    @__owner = nil
    self
  end

  private

  def flags = @__flags || 0
  def detach = attach(nil, 0, 0, 0)
  def kind_for(size) = size < PAGE_SIZE ? INTERNAL : MAPPED

  def range(offset, length)
    offset = Sizes.check(offset || 0, "Offset")
    raise ArgumentError, "The given offset is bigger than the buffer size!" if length.nil? && offset > size

    length = Sizes.check(length || (size - offset), "Length")
    raise ArgumentError, "Specified offset+length is bigger than the buffer size!" if offset + length > size

    [offset, length]
  end
end

Primitive.load_embedded("core/system/io_buffer_contents.rb")
