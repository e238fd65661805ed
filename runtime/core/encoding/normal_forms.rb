# Unicode's normal forms.
module RVM
  module NormalForms
    # Whether each form is composed, and whether it replaces compatibility characters.
    FORMS = { nfc: [true, false], nfd: [false, false], nfkc: [true, true], nfkd: [false, true] }.freeze

    def self.normalize(text, form)
      case text.encoding
      when Encoding::US_ASCII
        text.dup
      when Encoding::UTF_8
        composed, compatibility = FORMS[form] || raise(ArgumentError, "Invalid normalization form #{form}.")
        Primitive.unicode_normalize(text, composed, compatibility)
      when Encoding::UTF_16BE, Encoding::UTF_16LE, Encoding::UTF_32BE, Encoding::UTF_32LE, Encoding::GB18030
        normalize(text.encode(Encoding::UTF_8), form).encode(text.encoding)
      else
        raise Encoding::CompatibilityError, "Unicode Normalization not appropriate for #{text.encoding}"
      end
    end
  end
end
