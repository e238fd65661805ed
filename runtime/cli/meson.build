cli_sources = files(
  'option_table.cpp',
  'option_values.cpp',
  'options.cpp',
  'switch_parser.cpp',
)

cli = declare_dependency(
  link_with: static_library(
    'cli',
    cli_sources,
    include_directories: root_include,
    dependencies: [fmt, dependency('CLI11')],
  ),
  dependencies: fmt,
)

runtime_sources += files('exec.cpp', 'one_file.cpp', 'program.cpp', 'settings.cpp')
on_demand_ruby_sources += files('switches.rb')
