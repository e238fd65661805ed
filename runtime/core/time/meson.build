runtime_sources += files(
  'calendar.cpp',
  'construction.cpp',
  'strftime.cpp',
  'time.cpp',
  'timestamp.cpp',
  'zones.cpp',
)
boot_ruby_sources += files('time.rb')
on_demand_ruby_sources += files('packed.rb')
