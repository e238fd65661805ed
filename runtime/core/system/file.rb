# File and FileTest. The methods on names, and those that are one system call, are native.
module FileTest
  module_function

  def exist?(file) = !Primitive.file_mode(file, true).nil?
  def file?(file) = RVM::FileModes.type(Primitive.file_mode(file, true)) == "file"
  def directory?(file) = RVM::FileModes.type(Primitive.file_mode(file, true)) == "directory"
  def symlink?(file) = RVM::FileModes.type(Primitive.file_mode(Primitive.to_path(file), false)) == "link"
  def pipe?(file) = RVM::FileModes.stat(file)&.pipe? || false
  def socket?(file) = RVM::FileModes.stat(file)&.socket? || false
  def blockdev?(file) = RVM::FileModes.stat(file)&.blockdev? || false
  def chardev?(file) = RVM::FileModes.stat(file)&.chardev? || false
  def setuid?(file) = RVM::FileModes.stat(file)&.setuid? || false
  def setgid?(file) = RVM::FileModes.stat(file)&.setgid? || false
  def sticky?(file) = RVM::FileModes.stat(file)&.sticky? || false
  def owned?(file) = RVM::FileModes.stat(file)&.owned? || false
  def grpowned?(file) = RVM::FileModes.stat(file)&.grpowned? || false
  def zero?(file) = RVM::FileModes.stat(file)&.zero? || false
  def size?(file) = RVM::FileModes.stat(file)&.size?
  def size(file) = Primitive.file_size(file)
  def world_readable?(file) = RVM::FileModes.stat(file)&.world_readable?
  def world_writable?(file) = RVM::FileModes.stat(file)&.world_writable?
  def readable?(path) = Primitive.may_access?(path, 4, true)
  def writable?(path) = Primitive.may_access?(path, 2, true)
  def executable?(path) = Primitive.may_access?(path, 1, true)
  def readable_real?(path) = Primitive.may_access?(path, 4, false)
  def writable_real?(path) = Primitive.may_access?(path, 2, false)
  def executable_real?(path) = Primitive.may_access?(path, 1, false)

  alias empty? zero?
  module_function :empty?

  def identical?(first, second)
    first = RVM::FileModes.stat(first)
    second = RVM::FileModes.stat(second)
    first && second ? first.dev == second.dev && first.ino == second.ino : false
  end
end

module RVM
  module FileModes
    def self.type(mode)
      case mode && mode >> 12
      when 8 then "file"
      when 4 then "directory"
      when 10 then "link"
      when 1 then "fifo"
      when 2 then "characterSpecial"
      when 6 then "blockSpecial"
      when 12 then "socket"
      else "unknown"
      end
    end

    # Without the name of an operation to blame, a failure gives nil.
    def self.stat(file, follows = true, operation = nil)
      fields = Primitive.file_status(file, follows, operation)
      fields && File::Stat.allocate.tap { |stat| Primitive.set_ivar(stat, :@__fields, fields) }
    end
  end
end

class File
  SEPARATOR = Separator = "/".freeze
  ALT_SEPARATOR = nil
  PATH_SEPARATOR = ":".freeze
  Constants::NULL = "/dev/null".freeze
  Primitive.autoload_embedded(File, :Stat, "core/system/file_stat.rb")

  class << self
    FileTest.private_instance_methods(false).each { |name| define_method(name, FileTest.instance_method(name)) }
    alias empty? zero?

    def stat(path) = RVM::FileModes.stat(Primitive.to_path(path), true, :rb_file_s_stat)
    def lstat(path) = RVM::FileModes.stat(Primitive.to_path(path), false, :rb_file_s_lstat)
    def ftype(path) = RVM::FileModes.stat(Primitive.to_path(path), false, :rb_file_s_ftype).ftype
    def atime(file) = RVM::FileModes.stat(file, true, :rb_file_s_atime).atime
    def mtime(file) = RVM::FileModes.stat(file, true, :rb_file_s_mtime).mtime
    def ctime(file) = RVM::FileModes.stat(file, true, :rb_file_s_ctime).ctime
    def birthtime(file) = RVM::FileModes.stat(file, true, :rb_file_s_birthtime).birthtime

    def realdirpath(path, directory = nil)
      realpath(path, directory)
    rescue Errno::ENOENT
      whole = absolute_path(path, directory)
      return realdirpath(readlink(whole), dirname(whole)) if symlink?(whole)

      join(realpath(dirname(whole)), basename(whole))
    end
  end

  def initialize(path, mode = nil, permissions = nil, **options)
    raise "reinitializing File" if Primitive.io_descriptor(self) >= 0

    if permissions.nil? && !Primitive.string?(path) && Primitive.responds_to?(path, :to_int)
      super(path, mode, **options)
    else
      RVM::Streams.open_path(self, path, RVM::OpenMode.new(mode, options, permissions))
    end
  end

  def lstat = fileno && File.lstat(path)
  def size = stat.size
  def atime = stat.atime
  def mtime = stat.mtime
  def ctime = stat.ctime
  def birthtime = stat.birthtime
end
