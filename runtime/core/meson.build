runtime_sources += files(
  'boot.cpp',
)
