# The methods of Pathname that look at the file system or change it.
class Pathname
  class << self
    def pwd = new(Dir.pwd)
    alias getwd pwd

    def glob(*arguments, **options, &block)
      paths = Dir.glob(*arguments, **options).map { |path| new(path) }
      return paths unless block

      paths.each(&block)
      nil
    end
  end

  %i[atime birthtime blockdev? chardev? ctime directory? executable? executable_real? exist? file? ftype grpowned? lstat
     mtime owned? pipe? readable? readable_real? setgid? setuid? size size? socket? stat sticky? symlink?
     world_readable? world_writable? writable? writable_real? zero?].each do |name|
    define_method(name) { File.__send__(name, @path) }
  end

  def open(...) = File.open(@path, ...)
  def sysopen(...) = File.sysopen(@path, ...)
  def read(...) = File.read(@path, ...)
  def binread(...) = File.binread(@path, ...)
  def readlines(...) = File.readlines(@path, ...)
  def write(...) = File.write(@path, ...)
  def binwrite(...) = File.binwrite(@path, ...)
  def rename(target) = File.rename(@path, target)
  def truncate(length) = File.truncate(@path, length)
  def each_line(...) = File.foreach(@path, ...)
  def chmod(mode) = File.chmod(mode, @path)
  def lchmod(mode) = File.lchmod(mode, @path)
  def chown(owner, group) = File.chown(owner, group, @path)
  def lchown(owner, group) = File.lchown(owner, group, @path)
  def utime(accessed, modified) = File.utime(accessed, modified, @path)
  def lutime(accessed, modified) = File.lutime(accessed, modified, @path)
  def make_link(target) = File.link(target, @path)
  def make_symlink(target) = File.symlink(target, @path)
  def readlink = self.class.new(File.readlink(@path))
  def expand_path(...) = self.class.new(File.expand_path(@path, ...))
  def realpath(...) = self.class.new(File.realpath(@path, ...))
  def realdirpath(...) = self.class.new(File.realdirpath(@path, ...))
  def empty? = directory? ? Dir.empty?(@path) : File.empty?(@path)
  def mkdir(...) = Dir.mkdir(@path, ...)
  def rmdir = Dir.rmdir(@path)
  def opendir(&block) = Dir.open(@path, &block)
  def entries = Dir.entries(@path).map { |name| self.class.new(name) }
  def each_child(with_directory = true, &block) = children(with_directory).each(&block)
  def unlink = directory? && !symlink? ? Dir.unlink(@path) : File.unlink(@path)
  alias delete unlink

  def each_entry
    return to_enum(:each_entry) unless block_given?

    Dir.foreach(@path) { |name| yield self.class.new(name) }
  end

  def children(with_directory = true)
    Dir.children(@path).map { |name| self.class.new(with_directory && @path != "." ? File.join(@path, name) : name) }
  end

  def glob(patterns, flags = 0, &block)
    paths = Dir.glob(patterns, flags, base: @path).map { |path| self + path }
    return paths unless block

    paths.each(&block)
    nil
  end

  def mkpath(mode: nil)
    descend do |directory|
      next if directory.directory?

      directory.mkdir
      directory.chmod(mode) if mode
    rescue Errno::EEXIST
      raise unless directory.directory? # Another process may have made it meanwhile.
    end
    self
  end

  def mountpoint?
    own = lstat
    above = File.lstat(File.join(@path, ".."))
    own.directory? && (own.dev != above.dev || own.ino == above.ino)
  rescue Errno::ENOENT, Errno::ENOTDIR
    false
  end
end
