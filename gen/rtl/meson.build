gen_sources += files(
  'code.cpp',
  'translate.cpp',
)
