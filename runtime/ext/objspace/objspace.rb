# The sizes of objects.
module ObjectSpace
  module_function

  def memsize_of(object) = Primitive.memory_size(object)

  def memsize_of_all(type = BasicObject) = Primitive.live_objects(type).sum { |object| Primitive.memory_size(object) }

  def count_objects_size(sizes = {})
    RVM::Census.by_type(sizes) { |object| Primitive.memory_size(object) }
  end

  def count_symbols(counts = {})
    raise TypeError, "non-hash given" unless Primitive.hash?(counts)

    total = Symbol.all_symbols.size
    counts.update(mortal_dynamic_symbol: 0, immortal_dynamic_symbol: 0, immortal_static_symbol: total,
                  immortal_symbol: total)
  end
end
