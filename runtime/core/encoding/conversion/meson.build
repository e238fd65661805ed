runtime_sources += files(
  'charset.cpp',
  'conversion.cpp',
  'converter.cpp',
  'decorators.cpp',
  'encode.cpp',
  'japanese_steps.cpp',
  'options.cpp',
  'pipeline.cpp',
  'table_steps.cpp',
  'unicode_steps.cpp',
)
on_demand_ruby_sources += files('errors.rb')
