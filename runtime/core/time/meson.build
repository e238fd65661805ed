runtime_sources += files(
  'strftime.cpp',
  'time.cpp',
)
boot_ruby_sources += files(
  'time.rb',
)
on_demand_ruby_sources += files(
  'fields.rb',
  'packed.rb',
  'zones.rb',
)
