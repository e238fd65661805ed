runtime_sources += files(
  'environment.cpp',
  'process_area.cpp',
  'process_calls.cpp',
  'process_identity.cpp',
  'spawning.cpp',
)
boot_ruby_sources += files(
  'process.rb',
  'commands.rb',
)
on_demand_ruby_sources += files(
  'env.rb',
  'launch.rb',
  'process_parts.rb',
  'process_status.rb',
)
