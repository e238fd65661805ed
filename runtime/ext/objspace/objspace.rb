# The sizes of objects.
module ObjectSpace
  module_function

  def memsize_of(object) = Primitive.memory_size(object)

  def memsize_of_all(type = BasicObject) = Primitive.live_objects(type).sum { |object| Primitive.memory_size(object) }

  def count_objects_size(sizes = {})
    RVM::Census.by_type(sizes) { |object| Primitive.memory_size(object) }
  end

  # Allocations are never traced, so no object has a known origin.
  def allocation_sourcefile(_object) = nil
  def allocation_sourceline(_object) = nil

  def count_symbols(counts = {})
    raise TypeError, "non-hash given" unless Primitive.hash?(counts)

    permanent, collectable = Primitive.symbol_counts
    counts.update(mortal_dynamic_symbol: collectable, immortal_symbol: permanent)
  end
end
