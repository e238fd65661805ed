runtime_sources += files(
  'array_access.cpp',
  'array_comparison.cpp',
  'array_editing.cpp',
  'array_nesting.cpp',
  'array_order.cpp',
  'array_sums.cpp',
  'collection.cpp',
  'enumerator.cpp',
  'hash_methods.cpp',
  'range_methods.cpp',
  'recursion.cpp',
  'struct.cpp',
)
boot_ruby_sources += files(
  'iteration.rb',
  'enumerable.rb',
  'enumerable_groups.rb',
  'array.rb',
  'array_iteration.rb',
  'array_combinations.rb',
  'hash.rb',
  'range.rb',
  'range_bounds.rb',
  'struct.rb',
  'enumerator.rb',
)
on_demand_ruby_sources += files(
  'arithmetic_sequence.rb',
  'enumerator_chain.rb',
  'enumerator_product.rb',
  'lazy.rb',
  'set.rb',
)
