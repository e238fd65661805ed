# Kernel#warn and Warning.

module Warning
  def warn(message, category: nil)
    unless Primitive.string?(message)
      Kernel.raise TypeError, "wrong argument type #{Primitive.class_of(message)} (expected String)"
    end
    unless message.encoding.ascii_compatible?
      Kernel.raise Encoding::CompatibilityError, "ASCII incompatible encoding: #{message.encoding}"
    end
    $stderr.write(message) if category.nil? || Warning[category]
    nil
  end

  extend self

  class << self
    def [](category) = Primitive.warning_category(RVM::Warnings.checked_category(category))
    def categories = %i[deprecated experimental performance strict_unused_block]

    def []=(category, enabled)
      Primitive.set_warning_category(RVM::Warnings.checked_category(category), enabled)
    end
  end
end

module RVM
  module Warnings
    class << self
      # A program's own Warning.warn need not take a category.
      def deliver(message, category)
        arity = Warning.singleton_class.instance_method(:warn).arity if Primitive.responds_to?(Warning, :warn)
        arity == 1 ? Warning.warn(message) : Warning.warn(message, category: category)
      end

      def checked_category(category)
        return category if Primitive.symbol?(category)

        raise TypeError, "wrong argument type #{Primitive.class_of(category)} (expected Symbol)"
      end

      def converted_category(category)
        return category.to_sym if Primitive.responds_to?(category, :to_sym)

        raise TypeError, "no implicit conversion of #{Primitive.class_of(category)} into Symbol"
      end

      def prefix(level)
        level = Primitive.to_long(level)
        raise ArgumentError, "negative level for uplevel option" if level < 0

        place = Primitive.caller_locations(0).drop(level).find { |location| !location.path&.start_with?("<internal:") }
        place ? "#{place.path}:#{place.lineno}: warning: " : "warning: "
      end
    end
  end
end

module Kernel
  module_function def warn(*messages, uplevel: nil, category: nil)
    return if $VERBOSE.nil? || (messages = messages.flatten).empty?

    text = uplevel.nil? ? "" : RVM::Warnings.prefix(uplevel)
    messages.each do |message|
      line = message.to_s
      text << line
      text << "\n" unless line.end_with?("\n")
    end
    category = RVM::Warnings.converted_category(category) unless category.nil?
    return if category && !Warning[category]

    # An override of Warning#warn may call this through super.
    Primitive.same?(self, Warning) ? $stderr.write(text) : RVM::Warnings.deliver(text, category)
    nil
  end
end
