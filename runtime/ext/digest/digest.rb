# Message digests. An algorithm supplies `update`, `finish`, `reset` and `block_length`; the rest follows from those.
module Digest
  VERSION = "3.2.1".freeze
  REQUIRE_MUTEX = Thread::Mutex.new

  def hexencode(bytes) = Primitive.to_str(bytes).unpack1("H*")
  module_function :hexencode

  def self.const_missing(name)
    library = "digest/#{name.downcase}"
    begin
      require library
    rescue LoadError
      raise LoadError, "library not found for class Digest::#{name} -- #{library}"
    end
    const_defined?(name, false) ? const_get(name) : super
  end

  module Instance
    %i[update finish reset block_length].each do |name|
      define_method(name) { |*| raise "#{self.class} does not implement #{name}()" }
    end
    private :finish
    alias << update

    def digest(bytes = (no_bytes = true; nil))
      return clone.__send__(:finish) if no_bytes

      reset
      update(bytes)
      digest!
    end

    def digest!
      result = finish
      reset
      result
    end

    def file(path)
      File.open(path, "rb") do |file|
        chunk = String.new
        update(chunk) while file.read(1 << 16, chunk)
      end
      self
    end

    def ==(other)
      Instance === other ? digest == other.digest : hexdigest == Primitive.try_to_str(other)
    end

    def new = dup.reset
    def hexdigest(*bytes) = Digest.hexencode(digest(*bytes))
    def hexdigest! = Digest.hexencode(digest!)
    def base64digest(bytes = nil) = [bytes ? digest(bytes) : digest].pack("m0")
    def base64digest! = [digest!].pack("m0")
    def digest_length = digest.bytesize
    def length = digest_length
    alias size length
    def to_s = hexdigest
    def inspect = "#<#{self.class}: #{hexdigest}>"
  end

  class Class
    include Instance

    def self.digest(bytes = raise(ArgumentError, "no data given"), *parameters)
      new(*parameters).digest(Primitive.to_str(bytes))
    end

    def self.hexdigest(...) = Digest.hexencode(digest(...))
    def self.base64digest(...) = [digest(...)].pack("m0")
    def self.file(path, *parameters) = new(*parameters).file(path)
  end

  class Base < Class
    def initialize
      raise NotImplementedError, "Digest::Base is an abstract class" if instance_of?(Base)

      super
    end
  end

  Primitive.define_digest_algorithms(self, Base)

  # SHA256, SHA384 or SHA512, chosen by the number of bits.
  class SHA2 < Class
    def initialize(bits = 256)
      super()
      algorithm = { 256 => SHA256, 384 => SHA384, 512 => SHA512 }[bits]
      raise ArgumentError, "unsupported bit length: #{bits.inspect}" unless algorithm

      @state = algorithm.new
    end

    def initialize_copy(_original)
      @state = @state.clone
    end

    def update(bytes) = tap { @state.update(bytes) }
    alias << update
    def reset = tap { @state.reset }
    def block_length = @state.block_length
    def digest_length = @state.digest_length
    def inspect = "#<#{self.class}:#{digest_length * 8} #{hexdigest}>"

    private def finish = @state.digest!
  end
end

module Kernel
  private

  # It requires the library even if the class exists, since another thread may be in the middle of defining it.
  def Digest(name)
    Digest::REQUIRE_MUTEX.synchronize { Digest.const_missing(name.to_sym) }
  rescue LoadError
    Digest.const_defined?(name, false) ? Digest.const_get(name) : raise
  end
end
