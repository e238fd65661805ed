runtime_sources += files(
  'directory_calls.cpp',
  'file_area.cpp',
  'file_calls.cpp',
  'file_matching.cpp',
  'file_names.cpp',
  'file_status.cpp',
  'glob.cpp',
)
boot_ruby_sources += files(
  'file.rb',
)
on_demand_ruby_sources += files(
  'dir.rb',
  'pathname.rb',
  'pathname_files.rb',
)
