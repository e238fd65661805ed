# Iterating over a String's bytes, characters and lines, and over a range of Strings.
class String
  def each_byte
    return to_enum(:each_byte) { bytesize } unless block_given?

    index = 0
    while index < bytesize
      yield getbyte(index)
      index += 1
    end
    self
  end

  def each_char
    return Primitive.sized_enumerator(self, :each_char) unless block_given?

    text = Primitive.string_copy(self)
    offset = 0
    while offset < text.bytesize
      character = Primitive.string_character_at(text, offset)
      offset += character.bytesize
      yield character
    end
    self
  end

  def each_codepoint
    return Primitive.sized_enumerator(self, :each_codepoint) unless block_given?

    text = Primitive.string_copy(self)
    offset = 0
    while offset < text.bytesize
      code = Primitive.string_code_point_at(text, offset)
      offset += Primitive.string_character_length_at(text, offset)
      yield code
    end
    self
  end

  def each_grapheme_cluster
    return to_enum(:each_grapheme_cluster) { grapheme_clusters.size } unless block_given?

    text = Primitive.string_copy(self)
    offset = 0
    while offset < text.bytesize
      cluster = Primitive.string_grapheme_cluster_at(text, offset)
      offset += cluster.bytesize
      yield cluster
    end
    self
  end

  def each_line(separator = $/, chomp: false)
    return to_enum(:each_line, separator, chomp: chomp) unless block_given?

    separator = Primitive.line_separator(self, separator)
    text = Primitive.string_copy(self)
    yield text unless separator
    offset = 0
    while separator && offset < text.bytesize
      lines = [] # A few at a time, so that a block that stops early does not pay for the rest.
      offset = Primitive.add_lines(lines, text, offset, separator, chomp, offset == 0 ? 2 : 16)
      index = 0
      while index < Primitive.array_length(lines)
        yield Primitive.array_at(lines, index)
        index += 1
      end
    end
    self
  end

  def bytes(&block) = block ? each_byte(&block) : Primitive.string_bytes(self)
  def chars(&block) = block ? each_char(&block) : Primitive.string_characters(self)
  def codepoints(&block) = block ? each_codepoint(&block) : Primitive.string_code_points(self)
  def grapheme_clusters(&block) = block ? each_grapheme_cluster(&block) : Primitive.string_grapheme_clusters(self)

  def lines(separator = $/, chomp: false, &block)
    block ? each_line(separator, chomp: chomp, &block) : Primitive.string_lines(self, separator, chomp)
  end

  def upto(last, exclusive = false)
    return to_enum(:upto, last, exclusive) unless block_given?

    last = Primitive.to_str(last)
    encoding = Primitive.check_compatible(self, last)
    ascii = ascii_only? && last.ascii_only?
    if ascii && bytesize == 1 && last.bytesize == 1
      Range.new(ord, last.ord, exclusive).each { |code| yield code.chr(encoding) }
    elsif ascii && Primitive.string_digits?(self) && Primitive.string_digits?(last)
      numbers = Range.new(to_i, last.to_i, exclusive)
      width = bytesize
      numbers.each { |number| yield number.to_s.rjust(width, "0") }
    else
      beyond = last.succ
      current = Primitive.string_sequence_start(self, last, beyond, exclusive)
      while current
        following = Primitive.string_sequence_next(current, last, beyond, exclusive)
        yield current
        current = following
      end
    end
    self
  end
end
