# Core code shares `$~` with the program's method that called it, and a compiled method has none unless it reads one.

test "the core classes' Ruby reads no match variable" do
  files = Dir.glob(File.join(File.expand_path("../../runtime/core", __dir__), "**/*.rb"))
  assert files.size > 50
  assert_equal [], (files.select { |path| File.binread(path).match?(/^[^#\n]*\$[1-9~]/) })
end
