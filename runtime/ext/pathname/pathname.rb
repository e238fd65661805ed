# The methods that `require "pathname"` adds to the core class, since they need other libraries.
class Pathname
  def self.mktmpdir
    require "tmpdir"
    block_given? ? Dir.mktmpdir { |path| yield new(path) } : new(Dir.mktmpdir)
  end

  def find(ignore_error: true)
    return to_enum(:find, ignore_error: ignore_error) unless block_given?

    require "find"
    Find.find(@path, ignore_error: ignore_error) do |path|
      yield self.class.new(@path == "." ? path.delete_prefix("./") : path)
    end
  end

  def rmtree(noop: nil, verbose: nil, secure: nil)
    require "fileutils"
    FileUtils.rm_rf(@path, noop: noop, verbose: verbose, secure: secure)
    self
  end
end
