# How the core classes are laid out by `pp`.
[Numeric, Symbol, NilClass, TrueClass, FalseClass, Module].each do |klass|
  klass.class_eval do
    def pretty_print(printer) = printer.text(inspect)
    def pretty_print_cycle(printer) = printer.text(inspect)
  end
end

class Array
  def pretty_print(printer) = printer.group(1, "[", "]") { printer.seplist(self) { |element| printer.pp(element) } }
  def pretty_print_cycle(printer) = printer.text(empty? ? "[]" : "[...]")
end

class Hash
  def pretty_print(printer) = printer.pp_hash(self)
  def pretty_print_cycle(printer) = printer.text(empty? ? "{}" : "{...}")
end

def ENV.pretty_print(printer) = printer.pp_hash(sort.to_h)

class Set
  def pretty_print(printer)
    printer.group(1, "#{self.class.name}[", "]") { printer.seplist(self) { |element| printer.pp(element) } }
  end

  def pretty_print_cycle(printer) = printer.text("#{self.class.name}[#{"..." unless empty?}]")
end

class Struct
  def pretty_print(printer)
    fields = Primitive.struct_members(self).zip(Primitive.struct_values(self))
    printer.group(1, "#<struct #{Primitive.class_of(self).name}", ">") { printer.pp_fields(fields) }
  end

  def pretty_print_cycle(printer) = printer.text("#<struct #{Primitive.class_of(self).name}:...>")
end

class Data
  def pretty_print(printer)
    fields = Primitive.struct_members(self).filter_map { |name| [name, __send__(name)] if respond_to?(name, true) }
    printer.group(1, "#<data #{Primitive.class_of(self).name}".rstrip, ">") { printer.pp_fields(fields) }
  end

  def pretty_print_cycle(printer) = printer.text("#<data #{Primitive.class_of(self).name}:...>")
end

class Range
  def pretty_print(printer)
    printer.pp(self.begin) unless self.begin.nil? && !self.end.nil?
    printer.breakable("")
    printer.text(exclude_end? ? "..." : "..")
    printer.breakable("")
    printer.pp(self.end) unless self.end.nil? && !self.begin.nil?
  end
end

class String
  def pretty_print(printer)
    parts = lines
    return printer.text(inspect) if parts.size <= 1

    joint = lambda do
      printer.text(" +")
      printer.breakable
    end
    printer.group { printer.seplist(parts, joint) { |line| printer.pp(line) } }
  end
end

class File::Stat
  # Each field has its text, and perhaps a remark in brackets.
  def pretty_print(printer)
    require "etc"
    fields = PP::StatFields.of(self)
    printer.object_group(self) do
      printer.breakable
      printer.seplist(fields) do |name, (text, remark)|
        printer.group do
          printer.text("#{name}=#{text}")
          printer.breakable if remark
          printer.text("(#{remark})") if remark
        end
      end
    end
  end
end

module PP::StatFields
  def self.of(stat)
    times = %i[atime mtime ctime].to_h { |name| [name, stat.public_send(name).then { [it.inspect, it.to_i] }] }
    { dev: format("0x%x", stat.dev), ino: stat.ino,
      mode: [format("0%o", stat.mode), "#{stat.ftype} #{permissions(stat.mode)}"], nlink: stat.nlink,
      uid: [stat.uid, name_by(:getpwuid, stat.uid)], gid: [stat.gid, name_by(:getgrgid, stat.gid)],
      rdev: [format("0x%x", stat.rdev), "#{stat.rdev_major}, #{stat.rdev_minor}"],
      size: stat.size, blksize: stat.blksize, blocks: stat.blocks, **times }
  end

  # As `ls -l` has them.
  def self.permissions(mode)
    %w[-xSs -xSs -xTt].each_with_index.map do |last_letters, who|
      bits = mode >> 3 * (2 - who)
      "#{"-r"[bits[2]]}#{"-w"[bits[1]]}#{last_letters[2 * mode[11 - who] + bits[0]]}"
    end.join
  end

  def self.name_by(lookup, id)
    Etc.public_send(lookup, id).name
  rescue ArgumentError
    nil
  end
end

class MatchData
  def pretty_print(printer)
    labels = regexp.named_captures.flat_map { |name, groups| groups.product([name]) }.to_h
    printer.object_group(self) do
      to_a.each_with_index do |capture, group|
        printer.breakable
        printer.text("#{labels.fetch(group, group)}:") if group > 0
        printer.pp(capture)
      end
    end
  end
end
