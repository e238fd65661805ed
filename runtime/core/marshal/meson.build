runtime_sources += files(
  'dump.cpp',
  'load.cpp',
  'marshal.cpp',
)
on_demand_ruby_sources += files(
  'builtins.rb',
)
