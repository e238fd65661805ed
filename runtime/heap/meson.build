runtime_sources += files(
  'chunks.cpp',
  'collector.cpp',
  'floats.cpp',
  'log.cpp',
  'mirrors.cpp',
  'operator_new.cpp',
  'pacing.cpp',
  'pages.cpp',
)
