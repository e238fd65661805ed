# The source folders depend one way: gen <- runtime <- jit, with headers under the last two.

MAY_INCLUDE = {
  "gen" => %w[gen],
  "headers" => %w[headers],
  "runtime" => %w[runtime gen headers],
  "jit" => %w[jit runtime gen headers]
}.freeze

# The one file that wires the JIT to the runtime.
WIRING = "runtime/cli/main.cpp"

def forbidden_includes(root, folder)
  forbidden = [*MAY_INCLUDE.keys, "test", ".."] - MAY_INCLUDE.fetch(folder)
  (Dir.glob("#{folder}/**/*.{c,cpp,h,def,inc}", base: root) - [WIRING]).flat_map do |file|
    included = File.binread(File.join(root, file)).scan(/^\s*#\s*include\s*["<](.+?)[">]/).flatten
    included.select { |path| forbidden.include?(path.split("/").first) }.map { |path| "#{file} includes #{path}" }
  end
end

MAY_INCLUDE.each do |folder, allowed|
  test "#{folder} includes only from #{allowed.join(", ")}" do
    assert_equal [], forbidden_includes(Project::ROOT, folder)
  end
end

test "an include that points the wrong way is found" do
  write_file("runtime/call.cpp", %(#include "gen/rtl.h"\n#include "jit/unit.h"\n))
  write_file(WIRING, %(#include "jit/unit.h"\n))
  assert_equal ["runtime/call.cpp includes jit/unit.h"], forbidden_includes(".", "runtime")
end
