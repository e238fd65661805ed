# A folder for a test that runs inside rvm and needs files.

# Runs the block in a new, empty working directory, and removes that afterwards.
def in_scratch_folder(&block)
  folder = File.join(ENV.fetch("TMPDIR", "/tmp"), "rvm-scratch-#{Process.pid}-#{rand(1 << 40)}")
  Dir.mkdir(folder)
  Dir.chdir(folder, &block)
ensure
  remove_tree(folder)
end

def remove_tree(path)
  return File.unlink(path) unless File.lstat(path).directory?

  Dir.each_child(path) { |name| remove_tree(File.join(path, name)) }
  Dir.rmdir(path)
end
