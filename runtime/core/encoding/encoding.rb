# Comparing encodings, and listing their names.

class Encoding
  UNICODE_VERSION = Primitive.unicode_version

  class << self
    def name_list = list.flat_map(&:names) | ["internal".encode(US_ASCII).freeze]
    def aliases = list.flat_map { |encoding| encoding.names.drop(1).product([encoding.name]) }.to_h
    def _load(name) = find(name)

    def compatible?(left, right)
      return Primitive.compatible_encoding(left, right) if Primitive.string?(left) && Primitive.string?(right)

      first = encoding_of(left) or return
      second = encoding_of(right) or return
      return first if first == second || (Primitive.string?(right) && right.empty?)
      return unless first.ascii_compatible? && second.ascii_compatible?
      return first if second == US_ASCII && !Primitive.string?(right)
      return second if first == US_ASCII && !Primitive.string?(left)

      second if [left, right].any? { |object| Primitive.string?(object) && object.ascii_only? }
    end

    private

    def encoding_of(object)
      case object
      when Encoding then object
      when String, Symbol, Regexp then object.encoding
      when IO then object.internal_encoding || object.external_encoding
      end
    end
  end

  def _dump(_depth = nil) = name
end

class String
  def unicode_normalize(form = :nfc) = RVM::NormalForms.normalize(self, form)
  def unicode_normalize!(form = :nfc) = replace(RVM::NormalForms.normalize(self, form))
  def unicode_normalized?(form = :nfc) = self == RVM::NormalForms.normalize(self, form)
end
