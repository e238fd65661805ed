# The options of String#encode and Encoding::Converter, from keywords or from flags.
module RVM
  class ConversionOptions
    FLAGS = {
      INVALID_MASK: 0xF, INVALID_REPLACE: 0x2, UNDEF_MASK: 0xF0, UNDEF_REPLACE: 0x20, UNDEF_HEX_CHARREF: 0x30,
      UNIVERSAL_NEWLINE_DECORATOR: 0x100, CRLF_NEWLINE_DECORATOR: 0x1000, CR_NEWLINE_DECORATOR: 0x2000,
      LF_NEWLINE_DECORATOR: 0x4000, XML_TEXT_DECORATOR: 0x8000, XML_ATTR_CONTENT_DECORATOR: 0x10000,
      PARTIAL_INPUT: 0x20000, AFTER_OUTPUT: 0x40000, XML_ATTR_QUOTE_DECORATOR: 0x100000
    }.freeze
    FLAGS.each { |name, bits| const_set(name, bits) }

    NEWLINES = { universal: UNIVERSAL_NEWLINE_DECORATOR, crlf: CRLF_NEWLINE_DECORATOR, cr: CR_NEWLINE_DECORATOR,
                 lf: LF_NEWLINE_DECORATOR }.freeze
    DECORATORS = { "xml_text_escape" => XML_TEXT_DECORATOR, "xml_attr_content_escape" => XML_ATTR_CONTENT_DECORATOR,
                   "xml_attr_quote" => XML_ATTR_QUOTE_DECORATOR,
                   **NEWLINES.transform_keys { |name| "#{name}_newline" } }.freeze
    ENTITIES = { "&" => "&amp;", "<" => "&lt;", ">" => "&gt;", '"' => "&quot;", "'" => "&apos;" }.freeze

    attr_reader :flags, :fallback, :replacement

    def initialize(options)
      @flags = Primitive.hash?(options) ? flags_for(options) : Primitive.to_long(options)
      return unless Primitive.hash?(options)

      @replacement = checked_replacement(options[:replace]) unless options[:replace].nil?
      fallback = Hash.try_convert(options[:fallback]) || options[:fallback]
      @fallback = fallback if fallback.respond_to?(:[])
    end

    def replaces_invalid? = @flags & INVALID_MASK == INVALID_REPLACE
    def replaces_undefined? = @flags & UNDEF_REPLACE != 0
    def writes_references? = @flags & UNDEF_MASK == UNDEF_HEX_CHARREF
    def quotes? = @flags & XML_ATTR_QUOTE_DECORATOR != 0
    def unifies_newlines? = @flags & (UNIVERSAL_NEWLINE_DECORATOR | LF_NEWLINE_DECORATOR) != 0
    def decorators = @decorators ||= DECORATORS.select { |_, bit| @flags & bit != 0 }.keys
    def conflicting? = decorators.count { |name| name.end_with?("newline") } > 1

    # The bytes are in an ASCII-compatible encoding.
    def decorate(bytes)
      bytes = replace_each(bytes, ENTITIES.slice("&", "<", ">")) if @flags & XML_TEXT_DECORATOR != 0
      bytes = replace_each(bytes, ENTITIES) if @flags & XML_ATTR_CONTENT_DECORATOR != 0
      bytes = replace_each(bytes, "\r\n" => "\n", "\r" => "\n") if unifies_newlines?
      bytes = replace_each(bytes, "\n" => "\r\n") if @flags & CRLF_NEWLINE_DECORATOR != 0
      @flags & CR_NEWLINE_DECORATOR != 0 ? bytes.tr("\n", "\r") : bytes
    end

    private

    # Unlike gsub, this leaves the caller's $~ alone.
    def replace_each(bytes, table) = table.inject(bytes) { |text, (old, new)| text.split(old, -1).join(new).b }

    def flags_for(options)
      flags = replacing(options[:invalid], INVALID_REPLACE, "invalid byte sequence")
      flags |= replacing(options[:undef], UNDEF_REPLACE, "undefined character")
      flags |= UNDEF_REPLACE if options[:replace] && flags & INVALID_REPLACE == 0
      flags | xml_flags(options[:xml]) | newline_flags(options)
    end

    def replacing(choice, flag, subject)
      return 0 if choice.nil?
      raise ArgumentError, "unknown value for #{subject}" unless choice == :replace

      flag
    end

    def xml_flags(choice)
      case choice
      when nil then 0
      when :text then XML_TEXT_DECORATOR | UNDEF_HEX_CHARREF
      when :attr then XML_ATTR_CONTENT_DECORATOR | XML_ATTR_QUOTE_DECORATOR | UNDEF_HEX_CHARREF
      else unexpected("xml", choice)
      end
    end

    def newline_flags(options)
      choice = options[:newline]
      return NEWLINES[choice] || unexpected("newline", choice) unless choice.nil?

      NEWLINES.sum { |name, bit| options[:"#{name}_newline"] ? bit : 0 }
    end

    def unexpected(option, choice)
      raise ArgumentError, "unexpected value for #{option} option#{": #{choice}" if Primitive.symbol?(choice)}"
    end

    def checked_replacement(given)
      text = Primitive.to_str(given)
      raise ArgumentError, "replacement string is broken: #{text.dump} as #{text.encoding}" unless text.valid_encoding?

      text
    end
  end
end
