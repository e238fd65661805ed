# The generator's settings, which settings.cpp reads from their variables, and the core classes' `to_json`.
module JSON
  module Ext
    module Generator
      class State
        TEXTS = %i[indent space space_before object_nl array_nl].freeze
        SWITCHES = %i[allow_nan ascii_only script_safe strict].freeze
        SETTINGS = [*TEXTS, :as_json, :allow_nan, :ascii_only, :max_nesting, :script_safe, :strict, :depth,
                    :buffer_initial_length].freeze
        WRITERS = [*SETTINGS, :escape_slash, :allow_duplicate_key].to_h { |name| [name, :"#{name}="] }.freeze
        private_constant :TEXTS, :SWITCHES, :SETTINGS, :WRITERS

        def self.from_state(options)
          return options if Primitive.kind_of?(options, State)

          Primitive.hash?(options) ? new(options) : new
        end

        def self.generate(object, options, io) = new(options).generate(object, io)

        attr_reader(*SETTINGS)
        attr_writer :allow_duplicate_key

        def initialize(options = nil)
          @indent = @space = @space_before = @object_nl = @array_nl = "".freeze
          @as_json = @allow_nan = @ascii_only = @script_safe = @strict = false
          @max_nesting = 100
          @depth = 0
          @buffer_initial_length = 1024
          configure(options) if options
        end

        TEXTS.each do |name|
          variable = :"@#{name}"
          define_method(WRITERS[name]) do |text|
            raise TypeError, "wrong argument type #{text.class} (expected String)" if text && !Primitive.string?(text)

            instance_variable_set(variable, -(text || ""))
          end
        end

        SWITCHES.each do |name|
          variable = :"@#{name}"
          define_method(WRITERS[name]) { |wanted| instance_variable_set(variable, wanted ? true : false) }
          alias_method :"#{name}?", name
        end
        alias escape_slash script_safe
        alias escape_slash? script_safe
        alias escape_slash= script_safe=

        def as_json=(callable)
          @as_json = callable ? callable.to_proc : false
        end

        def max_nesting=(limit)
          @max_nesting = limit ? Primitive.to_long(limit) : 0
        end

        def depth=(depth)
          @depth = depth ? Primitive.to_long(depth) : 0
        end

        def buffer_initial_length=(length)
          @buffer_initial_length = length if length && length > 0
        end

        def check_circular? = @max_nesting != 0

        def configure(options)
          unless options.respond_to?(:to_hash) || options.respond_to?(:to_h)
            raise TypeError, "can't convert #{options.class} into Hash"
          end

          (Hash.try_convert(options) || options.to_h).each do |name, setting|
            writer = WRITERS[name]
            __send__(writer, setting) if writer
          end
          self
        end
        alias merge configure

        def to_h = instance_variables.to_h { |variable| [variable[1..].to_sym, instance_variable_get(variable)] }
        alias to_hash to_h

        def [](name) = respond_to?(name) ? __send__(name) : instance_variable_get(:"@#{name}")

        def []=(name, setting)
          respond_to?(:"#{name}=") ? __send__(:"#{name}=", setting) : instance_variable_set(:"@#{name}", setting)
        end

        def generate(object, io = nil)
          text = Primitive.json_generate(object, self)
          io&.write(text)
          io || text
        end
      end

      module GeneratorMethods
        module Object
          def to_json(state = nil, *) = Primitive.json_generate(to_s, state)
        end
        ::Object.include(Object)

        [::Hash, ::Array, ::Integer, ::Float, ::String, ::TrueClass, ::FalseClass, ::NilClass].each do |klass|
          mixin = const_set(klass.name, Module.new)
          mixin.module_eval do
            def to_json(state = nil) = Primitive.json_generate_builtin(self, state)
          end
          klass.include(mixin)
        end
      end
    end
  end

  State = Ext::Generator::State

  # For Strings that are not valid UTF-8 as they stand.
  module Transcoding
    def self.to_utf8(text)
      if text.encoding == Encoding::BINARY
        relabelled = text.dup.force_encoding(Encoding::UTF_8)
        if relabelled.valid_encoding?
          Primitive.warn("JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0")
          return relabelled
        end
      end
      raise GeneratorError.new("source sequence is illegal/malformed utf-8", text) unless text.valid_encoding?

      text.encode(Encoding::UTF_8)
    rescue EncodingError => e
      raise GeneratorError.new(e.message, text)
    end
  end
end
