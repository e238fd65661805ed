runtime_sources += files(
  'collector.cpp',
  'floats.cpp',
  'log.cpp',
  'operator_new.cpp',
  'pacing.cpp',
  'pages.cpp',
)
