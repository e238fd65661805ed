# Objects, hashes and a heap: shortest paths, a breadth-first search and a spanning tree of a random graph.

Edge = Struct.new(:from, :to, :weight)
Candidate = Struct.new(:cost, :vertex)

class Vertex
  attr_reader :edges

  def initialize
    @edges = []
    @leader = self
  end

  def leader = @leader.equal?(self) ? self : (@leader = @leader.leader)
  def follow(other) = @leader = other
end

class Heap
  def initialize
    @items = []
  end

  def push(item)
    index = @items.size
    while index > 0 && @items[parent = (index - 1) / 2].cost > item.cost
      @items[index] = @items[parent]
      index = parent
    end
    @items[index] = item
  end

  def pop
    top = @items.first
    last = @items.pop
    sink(last) unless @items.empty?
    top
  end

  private

  def sink(item)
    index = 0
    while (child = 2 * index + 1) < @items.size
      child += 1 if child + 1 < @items.size && @items[child + 1].cost < @items[child].cost
      break if item.cost <= @items[child].cost

      @items[index] = @items[child]
      index = child
    end
    @items[index] = item
  end
end

class Graph
  attr_reader :vertices

  def initialize(size, random)
    @vertices = Array.new(size) { Vertex.new }
    @vertices.each do |from|
      5.times { from.edges << Edge.new(from, @vertices[random.rand(size)], 1 + random.rand(100)) }
    end
  end

  def total_distance(start)
    costs = { start => 0 }.compare_by_identity
    heap = Heap.new
    heap.push(Candidate.new(0, start))
    while (nearest = heap.pop)
      next if nearest.cost > costs[nearest.vertex]

      nearest.vertex.edges.each do |edge|
        cost = nearest.cost + edge.weight
        heap.push(Candidate.new(costs[edge.to] = cost, edge.to)) if cost < costs.fetch(edge.to, cost + 1)
      end
    end
    costs.values.sum
  end

  def total_hops(start)
    hops = { start => 0 }
    queue = [start]
    while (vertex = queue.shift)
      vertex.edges.map(&:to).each do |neighbour|
        next if hops.key?(neighbour)

        hops[neighbour] = hops[vertex] + 1
        queue << neighbour
      end
    end
    hops.values.sum
  end

  def spanning_weight
    @vertices.flat_map(&:edges).sort_by(&:weight).sum do |edge|
      next 0 if edge.from.leader.equal?(edge.to.leader)

      edge.from.leader.follow(edge.to.leader)
      edge.weight
    end
  end
end

random = Random.new(1)
checksum = Array.new(10) do
  graph = Graph.new(3000, random)
  graph.vertices.first(12).sum { |start| graph.total_distance(start) + graph.total_hops(start) } + graph.spanning_weight
end.sum

puts checksum
abort "wrong result" unless checksum == 62_845_940
