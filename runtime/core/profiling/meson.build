runtime_sources += files(
  'call_tree.cpp',
  'machine_code.cpp',
  'profiling.cpp',
  'sampler.cpp',
)
on_demand_ruby_sources += files(
  'flame_graph.rb',
  'profile.rb',
  'speedscope.rb',
  'summary.rb',
)
