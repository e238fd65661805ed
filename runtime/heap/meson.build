runtime_sources += files(
  'collector.cpp',
  'pages.cpp',
)
