# The json library: its errors, and the functions that parse and generate whole documents.
module JSON
  VERSION = "2.18.0".freeze
  JSON_LOADED = true
  NaN = Float::NAN
  Infinity = Float::INFINITY
  MinusInfinity = -Infinity

  autoload :GenericObject, "json/generic_object"

  class JSONError < StandardError; end

  class ParserError < JSONError
    attr_reader :line, :column
  end

  class NestingError < ParserError; end

  class GeneratorError < JSONError
    attr_reader :invalid_object

    def initialize(message, invalid_object = nil)
      super(message)
      @invalid_object = invalid_object
    end

    def detailed_message(...)
      @invalid_object.nil? ? super : "#{super}\nInvalid object: #{@invalid_object.inspect}"
    end
  end

  # Text that is JSON already, and goes into a document as it is.
  Fragment = Struct.new(:json) do
    def initialize(json) = super(Primitive.to_str(json))
    def to_json(*) = json
  end
end

Primitive.load_builtin_feature(:"json/parsing")
Primitive.load_builtin_feature(:"json/state")

module JSON
  PRETTY = { indent: "  ", space: " ", object_nl: "\n", array_nl: "\n" }.freeze
  private_constant :PRETTY

  @load_default_options = { allow_nan: true, allow_blank: true, create_additions: nil }
  @unsafe_load_default_options = { max_nesting: false, allow_nan: true, allow_blank: true, create_additions: true }
  @dump_default_options = { max_nesting: false, allow_nan: true }

  class << self
    attr_accessor :load_default_options, :unsafe_load_default_options, :dump_default_options

    def parser = Ext::Parser
    def generator = Ext::Generator
    def state = State
    def create_id = Thread.current[:"JSON.create_id"] || "json_class"

    def create_id=(name)
      Thread.current[:"JSON.create_id"] = name.dup.freeze
    end

    def [](object, options = nil)
      text = Primitive.try_to_str(object)
      text ? parse(text, options) : generate(object, options)
    end
  end

  module_function

  def parse(source, options = nil) = Primitive.json_parse(source, options && Parsing.native_options(options))
  def parse!(source, options = nil) = parse(source, { max_nesting: false, allow_nan: true, **options })
  def load_file(path, options = nil) = parse(File.read(path, encoding: Encoding::UTF_8), options)
  def load_file!(path, options = nil) = parse!(File.read(path, encoding: Encoding::UTF_8), options)
  def load(source, hook = nil, options = nil) = Parsing.load(source, hook, options, JSON.load_default_options)

  def unsafe_load(source, hook = nil, options = nil)
    Parsing.load(source, hook, options, JSON.unsafe_load_default_options)
  end

  def generate(object, options = nil) = Primitive.json_generate(object, options)

  def pretty_generate(object, options = nil)
    return generate(object, PRETTY) unless options

    generate(object, State === options ? options : PRETTY.merge(options.to_h))
  end

  # After the object come any of an IO, a limit on nesting and options, in that order.
  def dump(object, *details)
    return Primitive.json_generate(object, JSON.dump_default_options) if details.empty?

    options = JSON.dump_default_options.merge(Hash === details.last ? details.pop : {})
    io, limit = details.size == 1 && Integer === details[0] ? [nil, details[0]] : details
    options[:max_nesting] = limit if limit
    State.generate(object, options, io.respond_to?(:to_io) ? io.to_io : io)
  rescue NestingError
    raise ArgumentError, "exceed depth limit"
  end

  { fast_generate: :generate, unparse: :generate, fast_unparse: :generate, pretty_unparse: :pretty_generate,
    restore: :load }.each do |old_name, name|
    define_method(old_name) do |*arguments|
      Primitive.warn_deprecated("JSON.#{old_name} is deprecated; use JSON.#{name}")
      JSON.public_send(name, *arguments)
    end
    module_function old_name
  end

  # Fixed settings for both directions. The block turns any object that JSON lacks into one that it has.
  class Coder
    def initialize(options = nil, &as_json)
      settings = { **options, strict: true }
      settings[:as_json] = as_json if as_json
      @state = State.new(settings).freeze
      @parsing = Parsing.native_options(settings)
    end

    def dump(object, io = nil) = @state.generate(object, io)
    alias generate dump
    def load(source) = Primitive.json_parse(source, @parsing)
    alias parse load
    def load_file(path) = load(File.read(path, encoding: Encoding::UTF_8))
  end
end

module Kernel
  private

  def JSON(object, options = nil) = JSON[object, options]

  def j(*objects)
    objects.each { |object| puts JSON.generate(object, allow_nan: true, max_nesting: false) }
    nil
  end

  def jj(*objects)
    objects.each { |object| puts JSON.pretty_generate(object, allow_nan: true, max_nesting: false) }
    nil
  end
end
