runtime_sources += files(
  'ages.cpp',
  'character_positions.cpp',
  'characters.cpp',
  'encoding.cpp',
  'encoding_area.cpp',
  'inspection.cpp',
  'interned_strings.cpp',
  'scrubbing.cpp',
  'string_lock.cpp',
  'text.cpp',
)
boot_ruby_sources += files(
  'encoding.rb',
)
on_demand_ruby_sources += files(
  'normal_forms.rb',
)
subdir('conversion')
