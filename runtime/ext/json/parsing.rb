# The options of JSON.parse that turn parsed values into other objects, which the native parser sees as callbacks.
module JSON
  module Parsing
    class << self
      def native_options(options)
        options = Primitive.convert_to(options, Hash, :to_hash)
        return options unless options[:decimal_class] || options[:object_class] || options[:array_class] ||
                              options.fetch(:create_additions, false) != false

        { **options, make_decimal: decimal_maker(options[:decimal_class]), on_load: Reviver.new(options) }
      end

      def load(source, hook, options, defaults)
        return load(source, nil, hook, defaults) if Hash === hook && options.nil?

        options = { **defaults, **options }
        options[:on_load] = hook.to_proc if hook
        text = text_of(source)
        JSON.parse(options[:allow_blank] && (text.nil? || text == "") ? "null" : text, options)
      end

      private

      def text_of(source)
        return source.to_str if source.respond_to?(:to_str)
        return source.to_io.read if source.respond_to?(:to_io)

        source.respond_to?(:read) ? source.read : source
      end

      # A class without a constructor, such as BigDecimal, is made by the function that has its name.
      def decimal_maker(klass)
        return unless klass

        name = %i[try_convert new].find { |candidate| klass.respond_to?(candidate) }
        return klass.method(name) if name

        outer, _, function = klass.name.rpartition("::")
        (outer.empty? ? Kernel : Object.const_get(outer)).method(function)
      end
    end

    class Reviver
      def initialize(options)
        @object_class, @array_class, @patterns, @hook = options.values_at(:object_class, :array_class, :match_string,
                                                                          :on_load)
        @creates = options.fetch(:create_additions, false) != false
        if options[:symbolize_names] && options[:create_additions]
          raise ArgumentError, "options :symbolize_names and :create_additions cannot be  used in conjunction"
        end

        @create_id = options[:create_id] || JSON.create_id
      end

      def call(value)
        value = case value
                when Hash then revive_object(value)
                when Array then revive_array(value)
                when String then revive_string(value)
                else value
                end
        @hook ? @hook.call(value) : value
      end

      private

      def revive_object(hash)
        path = hash[@create_id] if @creates
        object = @object_class ? @object_class.new : hash
        hash.each { |key, item| object[key] = item } if @object_class
        klass = class_at(path) if path
        creatable?(klass) ? klass.json_create(object) : object
      end

      def revive_array(array)
        @array_class ? array.each_with_object(@array_class.new) { |item, list| list << item } : array
      end

      def revive_string(text)
        return text unless @creates && @patterns

        _pattern, klass = @patterns.find { |pattern, candidate| creatable?(candidate) && pattern.match?(text) }
        klass ? klass.json_create(text) : text
      end

      def creatable?(klass)
        klass.respond_to?(:json_creatable?) ? klass.json_creatable? : klass.respond_to?(:json_create)
      end

      def class_at(path)
        Object.const_get(path)
      rescue NameError => e
        raise ArgumentError, "can't get const #{path}: #{e}"
      end
    end
  end
  private_constant :Parsing

  module Ext
    class Parser
      def self.parse(source, options) = JSON.parse(source, options)

      def initialize(source, options = nil)
        @source = Primitive.to_str(source)
        @options = options
      end

      def source = @source.dup
      def parse = JSON.parse(@source, @options)
    end
  end

  Parser = Ext::Parser
end
