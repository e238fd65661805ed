runtime_sources += files(
  'gc.cpp',
  'gc_area.cpp',
  'object_ids.cpp',
  'object_space.cpp',
  'weak_maps.cpp',
)
on_demand_ruby_sources += files(
  'gc.rb',
  'gc_profiler.rb',
  'object_space.rb',
  'weak_maps.rb',
)
