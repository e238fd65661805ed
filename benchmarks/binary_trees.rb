# The collector: builds many short-lived trees while one large tree stays alive.

def build(depth)
  depth == 0 ? [nil, nil] : [build(depth - 1), build(depth - 1)]
end

def count_nodes(tree)
  left, right = tree
  left ? 1 + count_nodes(left) + count_nodes(right) : 1
end

lasting = build(17)
nodes = 0
[4, 8, 12, 16].each do |depth|
  (1 << (21 - depth)).times { nodes += count_nodes(build(depth)) + 1 }
end
nodes += count_nodes(lasting) + 1

puts nodes
abort "wrong result" unless nodes == 4 * 2**22 + 2**18
