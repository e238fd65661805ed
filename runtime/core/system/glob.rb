# Finding the files that match a shell pattern. Names are handled as bytes, and take the pattern's encoding at the end.
module RVM
  class Glob
    def initialize(flags, base, sorts)
      @flags = flags & (File::FNM_DOTMATCH | File::FNM_NOESCAPE)
      base = Dir === base ? base.path : base && Primitive.to_path(base)
      @base = base.nil? || base.empty? ? ".".b : base.b
      @sorts = sorts
    end

    def search(patterns)
      list = Primitive.try_to_ary(patterns)
      if Primitive.string?(patterns) && patterns.encoding.ascii_compatible? && patterns.include?("\0")
        raise ArgumentError, "nul-separated glob pattern is deprecated"
      end

      (list || [patterns]).flat_map do |pattern|
        choices(Primitive.to_path(pattern)).flat_map { |choice| search_one(choice) }
      end
    end

    private

    # Braces in the name after "**/" stay, so that the tree is walked once and its files come in one order.
    def choices(pattern)
      head, recursion, tail = pattern.partition("**/")
      name, slash, rest = tail.partition("/")
      recursive = (head.empty? || head.end_with?("/")) && balanced?(head)
      return expanded(pattern) unless recursive && name.include?("{") && balanced?(name)

      expanded(head).product(choices(rest)).map { |before, after| before + recursion + name + slash + after }
    end

    def expanded(pattern) = Primitive.expand_braces(pattern, @flags)
    def balanced?(text) = text.b.count("{") == text.b.count("}")

    def search_one(pattern)
      @encoding = pattern.encoding == Encoding::US_ASCII ? Encoding.default_external : pattern.encoding
      @found = []
      parts = pattern.b.split("/", -1)
      parts = parts.each_with_index.with_object([]) do |(part, index), kept|
        adds_nothing = kept.last == "**" && (part == "**" || part.empty?) && index < parts.size - 1
        kept << part unless adds_nothing
      end
      walk("".b, parts, true) unless parts.empty?
      @found.each { |path| path.force_encoding(@encoding) }
    end

    def on_disk(path) = path.start_with?("/") ? path : "#{@base}/#{path}"
    def literal?(part) = part.count("*?[") == 0
    def hidden?(name) = name.start_with?(".") && @flags & File::FNM_DOTMATCH == 0

    def unescaped(part)
      return part if @flags & File::FNM_NOESCAPE != 0 || !part.include?("\\")

      part.split("\\\\", -1).map { |piece| piece.delete("\\") }.join("\\")
    end

    def entries(prefix)
      all = Primitive.typed_directory_entries(on_disk(prefix))
      @sorts ? all.sort_by!(&:first) : all
    end

    # "." matches only in the first directory that a wildcard reads, and ".." never does.
    def matches?(part, name, first)
      return false if name == ".." || (name == "." && !first)
      return expanded(part).any? { |choice| matches_plain?(choice, name) } if part.include?("{")

      matches_plain?(part, name)
    end

    def matches_plain?(part, name)
      return name == unescaped(part) if literal?(part)

      File.fnmatch?(part.dup.force_encoding(@encoding), name.dup.force_encoding(@encoding), @flags)
    end

    # `prefix` is empty or ends in a slash.
    def walk(prefix, parts, first)
      part, *rest = parts
      if part == "**" && !rest.empty?
        descend(prefix, rest, first)
      elsif literal?(part)
        path = prefix + unescaped(part)
        return walk("#{path}/".b, rest, first) unless rest.empty?

        @found << path if !path.empty? && Primitive.file_mode(on_disk(path), false)
      else
        entries(prefix).each { |name, _| accept(prefix + name, rest) if matches?(part, name, first) }
      end
    end

    def accept(path, rest)
      rest.empty? ? @found << path : walk("#{path}/".b, rest, false)
    end

    # Matches `rest` in this directory and in every one below it, without following links.
    def descend(prefix, rest, first)
      first &&= @flags & File::FNM_DOTMATCH != 0
      special = rest[0].empty? || rest[0] == ".." || (rest[0] == "." && rest.size > 1)
      walk(prefix, rest, first) if special
      @found << "/".b if rest == [""] && prefix.empty? && @base != "." && File.directory?(@base)
      entries(prefix).each do |name, directory|
        accept(prefix + name, rest.drop(1)) if !special && matches?(rest[0], name, first)
        descend("#{prefix}#{name}/".b, rest, false) if directory && name != "." && name != ".." && !hidden?(name)
      end
    end
  end
end
