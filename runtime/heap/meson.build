runtime_sources += files(
  'collector.cpp',
  'operator_new.cpp',
  'pages.cpp',
)
