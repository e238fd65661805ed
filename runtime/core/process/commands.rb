# The functions of Kernel that reach files and processes.

module Kernel
  module_function

  def spawn(*arguments) = RVM::Launch.new(arguments).spawn
  def exec(*arguments) = RVM::Launch.new(arguments).exec
  def system(*arguments) = RVM::Launch.system(arguments)
  def fork(&block) = Process.fork(&block)
  def Pathname(path) = Primitive.class_of(path) == Pathname ? path : Pathname.new(path)

  def `(command)
    command = Primitive.to_str(command)
    IO.popen(command == "-" ? [command] : command, &:read)
  end

  def open(path, *arguments, **options, &block)
    unless Primitive.responds_to?(path, :to_open)
      return File.open(Primitive.to_path(path), *arguments, **options, &block)
    end

    io = path.to_open(*arguments, **options)
    return io unless block

    begin
      yield io
    ensure
      Primitive.io_close_quietly(io)
    end
  end

  def test(command, file, other = nil)
    letter = Primitive.integer?(command) ? command.chr : Primitive.to_str(command)[0]
    queries = %i[blockdev? chardev? directory? exist? file? setgid? grpowned? sticky? symlink? owned? owned? pipe?
                 readable? readable_real? size? socket? setuid? writable? writable_real? executable? executable_real?
                 zero? atime mtime ctime]
    index = "bcdefgGkloOprRsSuwWxXzAMC".index(letter)
    return File.public_send(queries[index], file) if index
    return File.identical?(file, other) if letter == "-"
    raise ArgumentError, "unknown command '#{letter}'" unless "<=>".include?(letter)

    File.exist?(file) && File.exist?(other) && (File.mtime(file) <=> File.mtime(other)) == "<=>".index(letter) - 1
  end
end
