# The mode, encodings and options that an IO is opened with.
module RVM
  class OpenMode
    ACCESS = File::RDONLY | File::WRONLY | File::RDWR

    # `internal` is false if no conversion is wanted, and nil if nothing was said.
    attr_reader :flags, :permissions, :external, :internal, :options

    # "external:internal", as [external, internal, whether to look for a byte order mark].
    def self.parse_encodings(text)
      raise ArgumentError, "invalid encoding name (non ASCII)" unless text.encoding.ascii_compatible?

      external, internal = text.split(":", 2)
      bom = external && external[0, 4].casecmp?("bom|")
      external = external[4..] if bom
      if bom && !external[0, 3].casecmp?("utf")
        warn "BOM with non-UTF encoding #{external} is nonsense", uplevel: 0
        bom = false
      end
      [external && find_encoding(external), internal != "-" && internal && find_encoding(internal), bom]
    end

    def self.find_encoding(name)
      Primitive.find_encoding(name) || warn("Unsupported encoding #{name} ignored", uplevel: 0)
    end

    # The encodings that an IO ends up with, given the defaults.
    def self.settle(external, internal)
      actual = external || Encoding.default_external
      internal = Encoding.default_internal if internal.nil?
      internal = nil if actual == Encoding::BINARY
      return [actual, internal] if internal && internal != actual

      [internal ? actual : external, nil]
    end

    # The options of String#encode for reading and for writing, or nil.
    def self.conversion(options, text)
      return if options.empty? && !text

      newline = options[:newline]
      unless newline.nil? || %i[universal crlf cr lf].include?(newline)
        raise ArgumentError, "unexpected value for newline option#{": #{newline}" if Primitive.symbol?(newline)}"
      end

      reading = options.slice(:invalid, :undef, :replace, :fallback)
      writing = reading.merge(options.slice(:xml, :crlf_newline, :cr_newline, :lf_newline).select { |_, value| value })
      writing[:newline] = newline if newline && newline != :universal
      "".encode(Encoding::UTF_16LE, **writing) unless writing.empty?
      reading[:universal_newline] = true if text || newline == :universal || options[:universal_newline]
      [reading, writing] unless reading.empty? && writing.empty?
    end

    def self.converts_newlines?(options)
      options.values_at(:newline, :universal_newline, :crlf_newline, :cr_newline, :lf_newline).any?
    end

    def initialize(mode, options, permissions = nil, default_flags = File::RDONLY)
      @options = options
      @given = true
      @binary = @text = @bom = false
      @external = @internal = nil
      mode = once(mode, :mode, "mode")
      @permissions = once(permissions, :perm, "perm") || 0o666
      mode.nil? ? assume(default_flags) : parse(mode)
      apply_options unless options.empty?
      @external ||= Encoding::BINARY if @binary && !@internal
    end

    def given? = @given
    def binary? = @binary
    def bom? = @bom
    def readable? = @flags & ACCESS != File::WRONLY
    def writable? = @flags & ACCESS != File::RDONLY

    # Raises if the settings cannot work together, so that no file is touched in vain.
    def settings
      @settings ||= [*OpenMode.settle(@external, @internal), OpenMode.conversion(@options, @text)]
      if readable? && !@binary && !@settings[1] && @external && !@external.ascii_compatible?
        raise ArgumentError, "ASCII incompatible encoding needs binmode"
      end

      @settings
    end

    private

    def once(value, key, name)
      return value if @options[key].nil?
      raise ArgumentError, "#{name} specified twice" unless value.nil?

      @options[key]
    end

    def assume(flags)
      @flags = flags
      @given = false
    end

    def parse(mode)
      return @flags = Primitive.to_int(mode) if !Primitive.string?(mode) && Primitive.responds_to?(mode, :to_int)

      mode = Primitive.to_str(mode)
      letters, encodings = mode.split(":", 2)
      @flags = letters && flags_for(letters)
      raise ArgumentError, "invalid access mode #{mode}" if !@flags || (@binary && @text)

      @external, @internal, @bom = OpenMode.parse_encodings(encodings) if encodings
    end

    def flags_for(letters)
      flags = case letters[0]
              when "r" then File::RDONLY
              when "w" then File::WRONLY | File::CREAT | File::TRUNC
              when "a" then File::WRONLY | File::CREAT | File::APPEND
              end
      return flags if !flags || letters.size == 1
      return if letters[1..].count(letters[0] == "w" ? "^bt+x" : "^bt+") > 0

      @binary = letters.include?("b")
      @text = letters.include?("t")
      flags |= File::EXCL if letters.include?("x")
      letters.include?("+") ? (flags & ~ACCESS) | File::RDWR : flags
    end

    def apply_options
      @flags |= Primitive.to_int(@options[:flags]) if @options[:flags]
      apply_kind
      raise ArgumentError, "newline decorator with binary mode" if @binary && OpenMode.converts_newlines?(@options)

      separate = !@options[:external_encoding].nil? || @options.key?(:internal_encoding)
      return unless separate || @options[:encoding]
      raise ArgumentError, "encoding specified twice" if @external || @internal

      separate ? apply_separate_encodings : apply_encoding(@options[:encoding])
    end

    def apply_kind
      text, binary = @options.values_at(:textmode, :binmode)
      raise ArgumentError, "textmode specified twice" if @text && !text.nil?
      raise ArgumentError, "binmode specified twice" if @binary && !binary.nil?
      if (@binary && !text.nil?) || (@text && !binary.nil?) || (text && binary)
        raise ArgumentError, "both textmode and binmode specified"
      end

      @text ||= text
      @binary ||= binary ? true : false
    end

    def apply_separate_encodings
      encoding, external, internal = @options.values_at(:encoding, :external_encoding, :internal_encoding)
      if encoding
        winner = external ? "external" : "internal"
        warn "Ignoring encoding parameter '#{encoding}': #{winner}_encoding is used", uplevel: 0
      end
      @external = Primitive.to_encoding(external) if external
      return unless @options.key?(:internal_encoding)

      @internal = !internal.nil? && internal != "-" && Primitive.to_encoding(internal)
    end

    def apply_encoding(encoding)
      return @external = encoding if Encoding === encoding

      @external, @internal, @bom = OpenMode.parse_encodings(Primitive.to_str(encoding))
    end
  end
end
