# Linked objects: inserts into, searches and drains a left-leaning red-black tree.

class Node
  attr_accessor :key, :left, :right, :colour

  def initialize(key)
    @key = key
    @left = @right = nil
    @colour = :red
  end

  def flip = @colour = (@colour == :red ? :black : :red)
end

class Tree
  def initialize
    @root = nil
  end

  def add(key)
    @root = insert(@root, key)
    @root.colour = :black
  end

  def include?(key)
    node = @root
    node = key < node.key ? node.left : node.right while node && node.key != key
    !node.nil?
  end

  def shift
    return unless (least = @root)

    least = least.left while least.left
    @root = remove_least(@root)
    @root&.colour = :black
    least.key
  end

  private

  def red?(node) = node && node.colour == :red

  def insert(node, key)
    return Node.new(key) unless node

    case key <=> node.key
    when -1 then node.left = insert(node.left, key)
    when 1 then node.right = insert(node.right, key)
    end
    balance(node)
  end

  def remove_least(node)
    return unless node.left

    node = lend_red_to_left(node) unless red?(node.left) || red?(node.left.left)
    node.left = remove_least(node.left)
    balance(node)
  end

  def lend_red_to_left(node)
    flip_colours(node)
    return node unless red?(node.right.left)

    node.right = rotate_right(node.right)
    flip_colours(rotate_left(node))
  end

  def balance(node)
    node = rotate_left(node) if red?(node.right) && !red?(node.left)
    node = rotate_right(node) if red?(node.left) && red?(node.left.left)
    red?(node.left) && red?(node.right) ? flip_colours(node) : node
  end

  def rotate_left(node)
    top = node.right
    node.right = top.left
    top.left = node
    promote(top, node)
  end

  def rotate_right(node)
    top = node.left
    node.left = top.right
    top.right = node
    promote(top, node)
  end

  def promote(top, former)
    top.colour = former.colour
    former.colour = :red
    top
  end

  def flip_colours(node)
    node.left.flip
    node.right.flip
    node.flip
    node
  end
end

PRIME = 50_021

correct = 0
4.times do |round|
  tree = Tree.new
  PRIME.times { |index| tree.add(index * (7919 + round) % PRIME) }
  (2 * PRIME).times { |key| correct += 1 if tree.include?(key) }
  PRIME.times { |key| correct += 1 if tree.shift == key }
end

puts correct
abort "wrong result" unless correct == 8 * PRIME
