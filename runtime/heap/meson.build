runtime_sources += files(
  'collector.cpp',
  'floats.cpp',
  'log.cpp',
  'mirrors.cpp',
  'operator_new.cpp',
  'pacing.cpp',
  'pages.cpp',
)
