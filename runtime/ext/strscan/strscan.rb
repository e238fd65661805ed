# The methods of StringScanner that are built from others.
class StringScanner
  class Error < StandardError; end

  Version = "3.1.6".freeze
  Id = "$Id$".freeze

  def self.must_C_version = self

  def concat(text)
    string << Primitive.to_str(text)
    self
  end
  alias << concat

  def values_at(*selectors) = matched? ? selectors.map { |selector| self[selector] } : nil
  def named_captures = (Primitive.scanner_regexp(self)&.names || []).to_h { |name| [name, self[name]] }

  def inspect
    return "#<#{self.class} fin>" if eos?

    shown = 5
    after = peek(shown).b + (rest_size > shown ? "..." : "")
    before = (pos > shown ? "..." : "") + string.byteslice([pos - shown, 0].max...pos).b
    "#<#{self.class} #{pos}/#{string.bytesize} #{"#{before.dump} " if pos > 0}@ #{after.dump}>"
  end
end
