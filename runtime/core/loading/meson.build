runtime_sources += files(
  'features.cpp',
  'loading_area.cpp',
  'scripts.cpp',
)
boot_ruby_sources += files(
  'load_lists.rb',
  'requiring.rb',
  'preloaded.rb',
)
on_demand_ruby_sources += files(
  'builtin_gems.rb',
  'discovery.rb',
  'features.rb',
  'gems.rb',
  'identity.rb',
  'installation.rb',
  'packed.rb',
)
