runtime_sources += files(
  'calendar.cpp',
  'construction.cpp',
  'date.cpp',
  'fields.cpp',
  'formats.cpp',
  'template.cpp',
  'timestamp.cpp',
  'zones.cpp',
)
on_demand_ruby_sources += files(
  'date.rb',
  'free_text.rb',
  'infinity.rb',
  'parsing.rb',
  'standards.rb',
)
