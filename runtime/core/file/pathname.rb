# The name of a file as a value. Nothing here looks at the disk; pathname_files.rb has the methods that do.
class Pathname
  VERSION = "0.4.0".freeze
  SEPARATOR_PAT = %r{/}

  def initialize(path)
    path = path.to_path if !Primitive.string?(path) && path.respond_to?(:to_path)
    text = Primitive.try_to_str(path) or raise TypeError, "Pathname.new requires a String, #to_path or #to_str"
    raise ArgumentError, "path name contains null byte" if text.include?("\0")

    @path = text.dup
  end

  def freeze
    @path.freeze
    super
  end

  def to_s = @path.dup
  alias to_path to_s
  def inspect = "#<Pathname:#{@path}>"
  def hash = @path.hash
  def ==(other) = Pathname === other && other.path == @path
  alias === ==
  alias eql? ==
  Primitive.define_path_order(self)

  def absolute? = @path.start_with?("/")
  def relative? = !absolute?
  def root? = absolute? && names.empty?
  def parent = self + ".."
  def basename(...) = self.class.new(File.basename(@path, ...))
  def dirname = self.class.new(File.dirname(@path))
  def extname = File.extname(@path)
  def split = File.split(@path).map { |part| self.class.new(part) }
  def fnmatch(pattern, ...) = File.fnmatch(pattern, @path, ...)
  def fnmatch?(pattern, ...) = File.fnmatch?(pattern, @path, ...)
  def sub(...) = self.class.new(@path.sub(...))
  def sub_ext(extension) = self.class.new((extname.empty? ? @path : trimmed(@path).delete_suffix(extname)) + extension)

  def each_filename(&block)
    return to_enum(:each_filename) unless block

    names.each(&block)
    nil
  end

  def ascend
    return to_enum(:ascend) unless block_given?

    rest = @path
    until rest.empty?
      yield self.class.new(rest)
      break if rest.count("^/") == 0

      rest = without_last_name(rest)
    end
  end

  def descend(&block)
    return to_enum(:descend) unless block

    ascend.reverse_each(&block)
    nil
  end

  # Each ".." at the start of `other` takes a name off this path.
  def +(other)
    other = Pathname.new(other) unless Pathname === other
    return Pathname.new(other.to_s) if other.absolute?

    head, tail = cancel_parents(@path, other.to_s)
    return Pathname.new(head.empty? ? "." : head) if tail.empty?
    return Pathname.new(tail) if head.empty?

    Pathname.new(head.end_with?("/") ? head + tail : "#{head}/#{tail}")
  end
  alias / +

  def join(*parts)
    return self if parts.empty?

    parts = parts.map { |part| Pathname === part ? part : Pathname.new(part) }
    self + parts.reverse.inject { |tail, part| part + tail }
  end

  # With `consider_symlink`, keeps what could matter if a name is a symbolic link.
  def cleanpath(consider_symlink = false)
    kept = consider_symlink ? names_without_dots : resolved_names
    text = (absolute? ? "/" : "") + kept.join("/")
    text += directory_ending if consider_symlink && !kept.empty? && kept.last != ".."
    self.class.new(text.empty? ? "." : text)
  end

  def relative_path_from(base)
    base = Pathname.new(base) unless Pathname === base
    if absolute? != base.absolute?
      raise ArgumentError, "different prefix: #{(absolute? ? "/" : "").inspect} and #{base.cleanpath.to_s.inspect}"
    end

    ours = resolved_names
    theirs = base.resolved_names
    shared = ours.zip(theirs).take_while { |left, right| left == right }.size
    raise ArgumentError, "base_directory has ..: #{base.cleanpath.to_s.inspect}" if theirs.drop(shared).include?("..")

    route = [".."] * (theirs.size - shared) + ours.drop(shared)
    Pathname.new(route.empty? ? "." : route.join("/"))
  end

  protected

  attr_reader :path

  def resolved_names
    names_without_dots.each_with_object([]) do |name, kept|
      if name != ".." || kept.last == ".." || (kept.empty? && relative?)
        kept << name
      else
        kept.pop
      end
    end
  end

  private

  def names = @path.b.split("/").reject(&:empty?).each { |name| name.force_encoding(@path.encoding) }

  def names_without_dots
    kept = names - ["."]
    absolute? ? kept.drop_while { |name| name == ".." } : kept
  end

  def directory_ending
    return "/." if names.last == "."

    @path.end_with?("/") ? "/" : ""
  end

  # Keeps the slashes of a root.
  def without_last_name(text)
    start = trimmed(text).b.rindex("/") or return ""
    trimmed(text.byteslice(0, start + 1))
  end

  def trimmed(text)
    length = text.bytesize
    length -= 1 while length > 0 && text.getbyte(length - 1) == 0x2F
    length == 0 ? text : text.byteslice(0, length)
  end

  def first_name(text) = text.partition("/")[0]
  def after_first_name(text) = text.partition("/")[2].lstrip("/")

  def cancel_parents(head, tail)
    until head.empty?
      tail = after_first_name(tail) while first_name(tail) == "."
      last = File.basename(head)
      break if last == ".." || (last != "." && first_name(tail) != "..")

      head = without_last_name(head) unless last == "/"
      tail = after_first_name(tail) unless last == "."
    end
    tail = after_first_name(tail) while first_name(tail) == "."
    [trimmed(head), tail]
  end
end

Primitive.load_embedded("core/file/pathname_files.rb")
