runtime_sources += files(
  'match_data.cpp',
  'regexp.cpp',
  'regexp_area.cpp',
  'regexp_engine.cpp',
)
boot_ruby_sources += files(
  'regexp.rb',
)
subdir('pattern')
