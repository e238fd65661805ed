runtime_sources += files(
  'control.cpp',
  'copying.cpp',
  'error_spots.cpp',
  'exceptions.cpp',
  'expression_primitives.cpp',
  'kernel_area.cpp',
  'objects.cpp',
  'special_globals.cpp',
)
boot_ruby_sources += files(
  'objects.rb',
  'comparable.rb',
  'exceptions.rb',
  'backtraces.rb',
  'control.rb',
  'shutdown.rb',
  'warnings.rb',
  'environment.rb',
)
on_demand_ruby_sources += files(
  'error_report.rb',
)
configure_file(output: 'version.h', configuration: {'RVM_VERSION': '"@0@"'.format(meson.project_version())})
