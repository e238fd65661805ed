runtime_sources += files(
  'collection.cpp',
  'enumerator.cpp',
  'hash_methods.cpp',
  'hash_selection.cpp',
  'leaders.cpp',
  'range_bounds.cpp',
  'range_methods.cpp',
  'recursion.cpp',
  'set.cpp',
  'struct.cpp',
  'struct_members.cpp',
)
boot_ruby_sources += files(
  'iteration.rb',
  'enumerable.rb',
  'enumerable_groups.rb',
)
subdir('array')
boot_ruby_sources += files(
  'hash.rb',
  'range.rb',
  'range_bounds.rb',
  'struct.rb',
  'enumerator.rb',
)
on_demand_ruby_sources += files(
  'arithmetic_sequence.rb',
  'enumerator_chain.rb',
  'enumerator_parts.rb',
  'enumerator_product.rb',
  'lazy.rb',
  'set.rb',
  'set_subclasses.rb',
)
