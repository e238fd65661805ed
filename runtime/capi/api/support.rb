# The parts of the C API that are simpler in Ruby. Those with the name of a function are rows of sends.def.

module RVM
  module CApi
    EVENTS = { line: 0x1, class: 0x2, end: 0x4, call: 0x8, return: 0x10, c_call: 0x20, c_return: 0x40, raise: 0x80,
               b_call: 0x100, b_return: 0x200, thread_begin: 0x400, thread_end: 0x800, fiber_switch: 0x1000,
               script_compiled: 0x2000, rescue: 0x4000 }.freeze

    # The bits of `ecflags`, as options of String#encode.
    CONVERSIONS = { 0x2 => { invalid: :replace }, 0x20 => { undef: :replace }, 0x100 => { universal_newline: true },
                    0x1000 => { crlf_newline: true }, 0x2000 => { cr_newline: true } }.freeze

    class << self
      def rb_ary_to_ary(object) = Array.try_convert(object) || [object]
      def rb_str_export(string) = convert(string, nil, Encoding.default_external)
      def rb_str_export_locale(string) = convert(string, nil, Encoding.find("locale"))
      def rb_str_scrub(string, replacement) = (string.scrub(replacement) unless string.valid_encoding?)
      def rb_marshal_dump(object, io) = io.nil? ? Marshal.dump(object) : Marshal.dump(object, io)
      def rb_reg_last_match(match) = match&.[](0)
      def rb_reg_match_pre(match) = match&.pre_match
      def rb_reg_match_post(match) = match&.post_match
      def rb_reg_match_last(match) = match&.captures&.compact&.last
      def rb_ractor_stdin = $stdin
      def rb_ractor_stdout = $stdout
      def rb_ractor_stderr = $stderr
      def rb_time_num_new(seconds, offset) = Time.at(seconds, in: offset)
      def rb_thread_wakeup_alive(thread) = (thread.wakeup if thread.alive?)
      def rb_make_backtrace = Primitive.caller_locations(0).map(&:to_s)
      def rb_backtrace = rb_make_backtrace.each { |line| $stderr.write("\tfrom #{line}\n") }
      def rb_check_to_float(object) = (Float(object, exception: false) if Numeric === object)

      def rb_obj_encoding(object)
        case object
        when String, Symbol, Regexp then object.encoding
        when IO then object.internal_encoding || object.external_encoding
        when Encoding then object
        end or raise TypeError, "unknown encoding"
      end

      def rb_to_float(object)
        return Float(object) if Numeric === object

        raise TypeError, "can't convert #{[nil, true, false].include?(object) ? object.inspect : object.class} into Float"
      end

      def rb_path_to_class(path)
        raise ArgumentError, "can't retrieve anonymous class #{path}" if path.empty? || path.start_with?("#")

        names = path.split("::")
        names.each_with_index.inject(Object) do |outer, (name, index)|
          known = name.match?(/\A[[:upper:]]\w*\z/) && outer.const_defined?(name, false)
          raise ArgumentError, "undefined class/module #{names[..index].join("::")}#{"::" if names[index + 1]}" unless known

          inner = outer.const_get(name, false)
          Module === inner ? inner : raise(TypeError, "#{path} does not refer to class/module")
        end
      end

      def encode(string, target, flags, options, source = string.encoding)
        chosen = CONVERSIONS.select { |bit, _| flags.allbits?(bit) }.values.inject({}, :merge)
        chosen[:xml] = :text if flags.allbits?(0x30)
        string.encode(target, source, **chosen, **Hash(options))
      end

      # The String itself if it cannot be converted.
      def convert(string, source, target, flags = 0, options = nil)
        source ||= string.encoding
        return string if target.nil? || source == target

        if target == Encoding::BINARY || (string.ascii_only? && target.ascii_compatible?)
          return string.encoding == target ? string : string.dup.force_encoding(target)
        end

        encode(string, target, flags, options, source)
      rescue EncodingError
        string
      end

      def external_string(string)
        return string.force_encoding(Encoding::BINARY) if string.encoding == Encoding::US_ASCII && !string.ascii_only?

        string.encoding == Encoding::BINARY ? string : convert(string, nil, Encoding.default_internal)
      end

      def freeze_deeply(object, seen = {}.compare_by_identity)
        return object if Module === object || seen.key?(object)

        seen[object] = true
        parts = Hash === object || Array === object || Struct === object ? object.to_a.flatten(1) : []
        [*parts, *object.instance_variables.map { object.instance_variable_get(_1) }].each { freeze_deeply(_1, seen) }
        object.freeze
      end

      def enumerator(object, name, arguments, keywords, size)
        options = keywords ? arguments.pop : {}
        enumerator = Kernel.instance_method(:enum_for).bind_call(object, name, *arguments, **options) do
          size&.call(object, options.empty? ? arguments : [*arguments, options], enumerator)
        end
      end

      # Its first, last, step and whether it excludes its end, or nil.
      def sequence_parts(object)
        return [object.begin, object.end, object.step, object.exclude_end?] if Enumerator::ArithmeticSequence === object

        range_parts(object)&.insert(2, 1)
      end

      def range_parts(object)
        return if Enumerator::ArithmeticSequence === object
        return unless Range === object || %i[begin end exclude_end?].all? { |name| object.respond_to?(name, true) }

        %i[begin end exclude_end?].map { |name| object.__send__(name) }
      end

      def define_struct(name, members) = name ? Struct.new(name, *members) : Struct.new(*members)

      def trace_point(flags, handler)
        raise NotImplementedError, "rvm has no events for allocation and collection" if flags > 0xffff

        TracePoint.new(*EVENTS.select { |_, bit| flags.anybits?(bit) }.keys, &handler)
      end

      def locations_of(captured) = Primitive.backtrace_locations(captured)
      def event_flag(point) = EVENTS.fetch(point.event)
      def write_error(text) = $stderr.write(text)
      def frozen_error(message, receiver) = FrozenError.new(message, receiver: receiver)

      def wait_error(writes, number, detail)
        kind = writes ? "WaitWritable" : "WaitReadable"
        name = { Errno::EAGAIN::Errno => "EAGAIN", Errno::EINPROGRESS::Errno => "EINPROGRESS" }[number]
        name ? IO.const_get(name + kind).new(detail) : SystemCallError.new(detail, number).extend(IO.const_get(kind))
      end

      # The child and its status, or -1 and errno.
      def wait_for_child(child, flags)
        Process.wait2(child, flags)&.map(&:to_i) || [0, 0]
      rescue SystemCallError => e
        [-1, e.errno]
      end

      def top_binding = TOPLEVEL_BINDING
      def provide(feature) = $LOADED_FEATURES << feature
      def provided?(feature) = Features.resolve(feature).then { |path| $LOADED_FEATURES.include?(path || feature) }
    end
  end
end
