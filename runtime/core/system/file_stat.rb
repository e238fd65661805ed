# What the system knows of a file.
class File::Stat
  include Comparable

  # In the order of Primitive.file_status.
  numbers = %i[dev ino mode nlink uid gid rdev size blksize blocks dev_major dev_minor rdev_major rdev_minor]
  numbers.each_with_index { |name, index| define_method(name) { @__fields[index] } }
  %i[atime mtime ctime birthtime].each.with_index(numbers.size) do |name, index|
    define_method(name) do
      time = @__fields[index] or raise NotImplementedError, "birthtime is unimplemented on this filesystem"
      Time.at(*time, :nsec)
    end
  end

  def initialize(path)
    @__fields = Primitive.file_status(Primitive.to_path(path), true, :rb_stat_init)
  end

  def <=>(other) = File::Stat === other ? mtime <=> other.mtime : nil
  def ftype = RVM::FileModes.type(mode).force_encoding(Encoding::US_ASCII)
  def file? = ftype == "file"
  def directory? = ftype == "directory"
  def symlink? = ftype == "link"
  def pipe? = ftype == "fifo"
  def socket? = ftype == "socket"
  def blockdev? = ftype == "blockSpecial"
  def chardev? = ftype == "characterSpecial"
  def setuid? = mode.anybits?(0o4000)
  def setgid? = mode.anybits?(0o2000)
  def sticky? = mode.anybits?(0o1000)
  def zero? = size == 0
  def size? = size.nonzero?
  def owned? = uid == Process.euid
  def grpowned? = gid == Process.egid || Process.groups.include?(gid)
  def world_readable? = mode.anybits?(0o4) ? mode & 0o777 : nil
  def world_writable? = mode.anybits?(0o2) ? mode & 0o777 : nil

  { readable: 4, writable: 2, executable: 1 }.each do |name, bit|
    { "#{name}?" => %i[euid egid], "#{name}_real?" => %i[uid gid] }.each do |predicate, ids|
      define_method(predicate) do
        user, group = ids.map { |id| Process.public_send(id) }
        return bit != 1 || mode.anybits?(0o111) if user == 0
        return mode.anybits?(bit << 6) if uid == user

        mode.anybits?(gid == group || Process.groups.include?(gid) ? bit << 3 : bit)
      end
    end
  end

  def inspect
    return "#<#{self.class}: uninitialized>" unless @__fields

    "#<#{self.class} dev=0x#{dev.to_s(16)}, ino=#{ino}, mode=0#{mode.to_s(8)}, nlink=#{nlink}, uid=#{uid}, " \
      "gid=#{gid}, rdev=0x#{rdev.to_s(16)}, size=#{size}, blksize=#{blksize}, blocks=#{blocks}, " \
      "atime=#{atime.inspect}, mtime=#{mtime.inspect}, ctime=#{ctime.inspect}>"
  end
end
