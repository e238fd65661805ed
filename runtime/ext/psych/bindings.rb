# The classes and methods that an installed Psych, version 4 or 5, expects of "psych.so".
require "psych/syntax_error"

module Psych
  def self.libyaml_version = Primitive.yaml_version.split(".").map(&:to_i)

  class Parser
    ANY = 0
    UTF8 = 1
    UTF16LE = 2
    UTF16BE = 3
    ENCODINGS = { Encoding::UTF_8 => UTF8, Encoding::UTF_16LE => UTF16LE, Encoding::UTF_16BE => UTF16BE,
                  Encoding::US_ASCII => UTF8, Encoding::BINARY => ANY }.freeze
    private_constant :ENCODINGS

    def mark = Mark.new(*(@__parser ? Primitive.yaml_mark(@__parser) : [0, 0, 0]))

    # Psych 5 defines this in Ruby.
    if Psych::VERSION.start_with?("4.")
      def parse(source, path = source.respond_to?(:path) ? source.path : "<unknown>")
        _native_parse(@handler, source, path)
      end
    end

    private

    # Versions differ in whether the handler comes first or last.
    def _native_parse(*arguments)
      handler, source, path = Primitive.same?(arguments[0], @handler) ? arguments : arguments.rotate(-1)
      @__parser = source.respond_to?(:read) ? parser_for_io(source) : parser_for_text(Primitive.to_str(source))
      error = Primitive.yaml_parse(@__parser, handler)
      raise Psych::SyntaxError.new(path, *error) if error

      self
    end

    def parser_for_io(io)
      Primitive.yaml_parser(io, (io.respond_to?(:external_encoding) && ENCODINGS[io.external_encoding]) || ANY)
    end

    def parser_for_text(text)
      text = text.encode(Encoding::UTF_8) unless ENCODINGS.key?(text.encoding)
      Primitive.yaml_parser(text, ENCODINGS[text.encoding])
    end
  end

  class Handler; end

  class Emitter < Handler
    def initialize(io, options = nil)
      super()
      @__io = io
      @__emitter = Primitive.yaml_emitter
      return unless options

      self.line_width = options.line_width
      self.indentation = options.indentation
      self.canonical = options.canonical
    end

    def start_stream(encoding)
      raise TypeError, "wrong argument type #{encoding.class} (expected Integer)" unless Primitive.fixnum?(encoding)

      deliver(Primitive.yaml_start_stream(@__emitter, encoding))
    end

    def end_stream = deliver(Primitive.yaml_end_stream(@__emitter))
    def end_document(implicit) = deliver(Primitive.yaml_end_document(@__emitter, implicit))
    def end_sequence = deliver(Primitive.yaml_end_sequence(@__emitter))
    def end_mapping = deliver(Primitive.yaml_end_mapping(@__emitter))
    def alias(anchor) = deliver(Primitive.yaml_alias(@__emitter, anchor))

    def start_document(version, tags, implicit)
      deliver(Primitive.yaml_start_document(@__emitter, version, tags, implicit))
    end

    def scalar(value, anchor, tag, plain, quoted, style)
      deliver(Primitive.yaml_scalar(@__emitter, value, anchor, tag, plain, quoted, style))
    end

    def start_sequence(anchor, tag, implicit, style)
      deliver(Primitive.yaml_start_sequence(@__emitter, anchor, tag, implicit, style))
    end

    def start_mapping(anchor, tag, implicit, style)
      deliver(Primitive.yaml_start_mapping(@__emitter, anchor, tag, implicit, style))
    end

    def indentation = Primitive.yaml_indentation(@__emitter)
    def line_width = Primitive.yaml_line_width(@__emitter)
    def canonical = Primitive.yaml_canonical(@__emitter)

    def indentation=(spaces)
      Primitive.yaml_indentation(@__emitter, spaces)
    end

    def line_width=(columns)
      Primitive.yaml_line_width(@__emitter, columns)
    end

    def canonical=(wanted)
      Primitive.yaml_canonical(@__emitter, wanted)
    end

    private

    def deliver(text)
      @__io.write(text) if text
      self
    end
  end

  class ClassLoader
    private

    def path2class(path)
      found = Object.const_get(path)
      Module === found ? found : raise(TypeError, "#{path} does not refer to class/module")
    rescue NameError
      raise ArgumentError, "undefined class/module #{path}"
    end
  end

  module Visitors
    class Visitor; end

    class ToRuby < Visitor
      private

      def build_exception(klass, message)
        klass.allocate.tap { |exception| Primitive.set_ivar(exception, :@__message, message) }
      end

      def init_data(data, values) = data.tap { Data.instance_method(:initialize).bind_call(data, **values) }
    end

    class YAMLTree < Visitor
      # Before Ruby 4.0, Psych would write a Set by its instance variables, and a core Set has none.
      if (Psych::VERSION.split(".").map(&:to_i) <=> [5, 3]).negative?
        def visit_Set(set)
          register(set, @emitter.start_mapping(nil, "!ruby/object:#{set.class}", false, Nodes::Mapping::BLOCK))
          accept("hash")
          accept(set.to_h { |element| [element, true] })
          @emitter.end_mapping
        end

        ::Set.define_method(:init_with) { |coder| replace(coder["hash"].keys) }
      end
    end
  end
end
