# Dependencies point one way, at every level of the tree.

# For each folder, its parts from the lowest up. A part may include only from earlier rows; parts in one row do not
# know each other. A file that lies directly in the folder comes before all its parts.
ORDERS = {
  "." => [%w[headers], %w[gen runtime/packed], %w[runtime/heap], %w[runtime/object], %w[runtime/interp], %w[runtime/core],
          %w[runtime/ext runtime/capi jit], %w[runtime/packer], %w[runtime/cli]],
  "runtime/core" => [%w[encoding gc profiling], %w[regexp numeric concurrency], %w[collection loading], %w[string time marshal reflection],
                     %w[kernel io], %w[file process]],
  "runtime/capi" => [%w[mirror], %w[boundary], %w[api], %w[loader]],
  "gen" => [%w[syntax], %w[stack], %w[rtl]],
  "jit" => [%w[deopt manager support], %w[ir], %w[builder passes emit], %w[records], %w[engine]]
}.freeze

def sources(root) = Dir.glob("{headers,gen,runtime,jit}/**/*.{c,cpp,h,def}", base: root)
def includes_of(path) = File.binread(path).scan(/^\s*#\s*include\s*"(.+?)"/).flatten.grep(%r{/})

# The part of the folder that the path is in, and its row. Nil for a path outside the folder.
def place_in(folder, path)
  inner = folder == "." ? path : path[%r{\A#{folder}/(.*)}, 1] or return
  ORDERS[folder].each_with_index do |row, rank|
    part = row.find { |name| inner.start_with?("#{name}/") }
    return [part, rank] if part
  end
  inner.include?("/") ? raise("#{path} has no place in the order of #{folder}") : [nil, -1]
end

def wrong_includes(root, folder)
  sources(root).flat_map do |file|
    own_part, own_rank = place_in(folder, file) || next
    includes_of(File.join(root, file)).filter_map do |included|
      part, rank = place_in(folder, included) || next
      "#{file} includes #{included}" if part != own_part && rank >= own_rank
    end
  end.compact
end

ORDERS.each_key do |folder|
  test "nothing in #{folder} includes from a later part" do
    assert_equal [], wrong_includes(Project::ROOT, folder)
  end
end

test "an include that points up or sideways is found" do
  write_file("runtime/object/hash.cpp", %(#include "runtime/heap/heap.h"\n#include "runtime/interp/call.h"\n))
  write_file("jit/passes/fold.cpp", %(#include "jit/options.h"\n#include "jit/emit/emit.h"\n))
  assert_equal ["runtime/object/hash.cpp includes runtime/interp/call.h"], wrong_includes(".", ".")
  assert_equal ["jit/passes/fold.cpp includes jit/emit/emit.h"], wrong_includes(".", "jit")
end
