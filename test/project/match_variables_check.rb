# Core code shares `$~` with the program's method that called it, and a compiled method has none unless it reads one.

test "the embedded Ruby reads no numbered match variable" do
  files = Dir.glob(File.join(File.expand_path("../../runtime", __dir__), "**/*.rb"))
  assert files.size > 100
  assert_equal [], (files.select { |path| File.binread(path).match?(/\$[1-9]\b/) })
end
