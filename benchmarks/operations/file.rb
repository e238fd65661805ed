# The names of files, what is known about them, and directories.
require "fileutils"
require "pathname"
require "tmpdir"

FOLDER = Dir.mktmpdir("rvm-operations")
Dir.chdir(FOLDER)
at_exit { FileUtils.remove_entry(FOLDER) }

def paths(count) = words(count).map { |word| "/usr/#{word[0]}/../lib/#{word}.rb" }

def naming(name, &step)
  operation(name, size: 200) do |size|
    list = paths(size)
    -> { list.map(&step) }
  end
end

def pathnames(name, &step)
  operation(name, size: 50) do |size|
    list = paths(size).map { |path| Pathname.new(path) }
    -> { list.map(&step) }
  end
end

# The block gets a folder with so many files.
def listing(name, &work)
  operation(name, size: 20) do |size|
    folder = "files-#{size}"
    FileUtils.mkdir_p("#{folder}/inner")
    files = FileUtils.touch(Array.new(size) { |index| "#{folder}/#{index}.#{index.even? ? "rb" : "txt"}" })
    -> { work.call(folder, files) }
  end
end

def examining(name, &step) = listing(name) { |_, files| files.map(&step) }

naming("File.basename") { |path| File.basename(path, ".rb") }
naming("File.dirname") { |path| File.dirname(path) }
naming("File.extname") { |path| File.extname(path) }
naming("File.split") { |path| File.split(path) }
naming("File.join") { |path| File.join("a", path, "b") }
naming("File.expand_path") { |path| File.expand_path("../b", path) }
naming("File.fnmatch?") { |path| File.fnmatch?("/usr/**/[a-m]*.rb", path, File::FNM_PATHNAME) }

examining("File.exist?") { |path| File.exist?(path) }
examining("File.directory?") { |path| File.directory?(path) }
examining("File.size") { |path| File.size(path) }
examining("File.mtime") { |path| File.mtime(path).class }
examining("File.stat") { |path| File.stat(path).then { |status| [status.file?, status.mode, status.size] } }
examining("File.realpath") { |path| File.realpath(path).size > 0 }
examining("File.rename") { |path| File.rename(path, path) }
examining("Pathname#exist?") { |path| Pathname.new(path).exist? }
examining("Pathname#read") { |path| Pathname.new(path).read }

listing("Dir.children") { |folder| Dir.children(folder).sort }
listing("Dir.each_child") { |folder| Dir.each_child(folder).count }
listing("Dir.glob") { |folder| Dir.glob("#{folder}/*.rb") }
listing("Dir.glob, recursive") { |folder| Dir.glob("**/*.{rb,txt}", base: folder) }
listing("Pathname#children") { |folder| Pathname.new(folder).children.sort }

naming("Pathname.new") { |path| Pathname.new(path) }
pathnames("Pathname#+") { |path| path + "../a/b" }
pathnames("Pathname#join") { |path| path.join("a", "b") }
pathnames("Pathname#parent", &:parent)
pathnames("Pathname#basename", &:basename)
pathnames("Pathname#cleanpath", &:cleanpath)
pathnames("Pathname#relative_path_from") { |path| path.relative_path_from("/usr/share") }
pathnames("Pathname#each_filename") { |path| path.each_filename.to_a }
pathnames("Pathname#ascend") { |path| path.ascend.to_a }
pathnames("Pathname#sub_ext") { |path| path.sub_ext(".c") }

operation "Pathname#<=>", size: 50 do |size|
  list = paths(size).map { |path| Pathname.new(path) }
  -> { list.sort }
end
