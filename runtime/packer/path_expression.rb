# Works out what the argument of a `require` may be, from the form that references.h describes. It runs none of the
# program's code.

module RVM
  module Packer
    class PathExpression
      UNKNOWN = "\x01".freeze # Stands for any text, within a value.
      MOST_COMBINATIONS = 1000
      UNCHANGING = %i[to_s to_str to_path to_a freeze dup -@ +@ sort sort_by reverse uniq each reject select grep grep_v
                      cleanpath].freeze

      def initialize(file)
        @file = file
      end

      # Whether it starts from the place of its own source, and so moves with that.
      def self.anchored?(expression)
        return false unless Array === expression

        expression[0] == :file || expression[1] == :__dir__ || expression.any? { anchored?(_1) }
      end

      def self.known?(value) = !value.include?(UNKNOWN)

      def values(expression)
        case expression
        in String then [expression.valid_encoding? && !expression.include?("\0") ? expression : UNKNOWN]
        in [:file] then [@file]
        in [:any, *choices] then choices.flat_map { values(_1) }
        in [:join, *parts] then combine(parts, &:join)
        in [:call, name, [:constant, :File], *arguments] then of_file(name, arguments)
        in [:call, :[] | :glob, [:constant, :Dir], *arguments] then glob(arguments)
        in [:call, :[], [:constant, :CONFIG | :MAKEFILE_CONFIG], String => key] then [RbConfig::CONFIG[key] || UNKNOWN]
        in [:call, :pwd | :getwd, [:constant, :Dir]] then [Dir.pwd]
        in [:call, :new, [:constant, :Pathname], path] then values(path)
        in [:call, :Pathname, [:self], path] then values(path)
        in [:call, :__dir__, [:self]] then [File.dirname(@file)]
        in [:call, name, receiver, *arguments] then of_object(name, receiver, arguments)
        else [UNKNOWN]
        end
      end

      # What Dir.glob makes of a value. The last part of a path may stand for several.
      def self.pattern_for(value)
        value.gsub(/[*?\[\]{}\\]/) { "\\#{_1}" }.sub(%r{/#{UNKNOWN}(?=(\.rb)?\z)}o, "/**/*").gsub(/#{UNKNOWN}+/o, "*")
      end

      private

      def combine(expressions)
        first, *rest = lists = expressions.map { values(_1) }
        return [UNKNOWN] if lists.empty? || rest.map(&:size).inject(1, :*) > MOST_COMBINATIONS

        first.product(*rest).map { |texts| yield texts }
      end

      def of_file(name, arguments)
        case name
        when :join then combine(arguments) { File.join(*_1) }
        when :dirname then combine(arguments) { |path, levels| File.dirname(path, levels ? levels.to_i : 1) }
        when :basename then combine(arguments) { File.basename(*_1.first(2)) }
        when :expand_path, :absolute_path, :realpath then combine(arguments) { expand(*_1.first(2)) }
        else [UNKNOWN]
        end
      end

      # It may be a String, an Array or a Pathname.
      def of_object(name, receiver, arguments)
        case name
        when *UNCHANGING then values(receiver)
        when :+ then add(receiver, arguments)
        when :join, :/ then of_file(:join, [receiver, *arguments])
        when :parent then of_file(:dirname, [receiver])
        when :dirname, :expand_path, :realpath then of_file(name, [receiver, *arguments])
        when :chomp, :delete_suffix then combine([receiver, *arguments]) { |text, ending| text.chomp(ending.to_s) }
        when :glob then glob([[:call, :join, receiver, *arguments.first(1)]])
        else [UNKNOWN]
        end
      end

      # Adding to a Pathname puts a slash between.
      def add(receiver, arguments)
        return values([:any, receiver, *arguments]) if receiver in [:any, *] | [:call, :[] | :glob, *]

        combine([receiver, *arguments]) do |head, tail|
          is_name = PathExpression.anchored?(receiver) && File.directory?(head) && !head.end_with?("/")
          is_name ? File.join(head, tail.to_s) : "#{head}#{tail}"
        end
      end

      def expand(path, base = Dir.pwd)
        is_lost = path.start_with?("~") || (base.start_with?("~", UNKNOWN) && !path.start_with?("/"))
        is_lost ? UNKNOWN : File.expand_path(path, base)
      end

      # Only among the program's files: any other folder is one of the machine that it will run on.
      def glob(arguments)
        return [UNKNOWN] unless PathExpression.anchored?(arguments)

        has_base = (arguments.last in [:any, [:keyword, "base", folder], *])
        base = values(folder)[0] if has_base
        patterns = values(arguments[0])
        return [UNKNOWN] if [*patterns, *base].any? { _1.include?(UNKNOWN) }

        Dir.glob(patterns, base: base)
      end
    end
  end
end
