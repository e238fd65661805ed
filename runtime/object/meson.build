runtime_sources += files(
  'ivars.cpp',
  'shape.cpp',
  'string.cpp',
  'symbol.cpp',
)
