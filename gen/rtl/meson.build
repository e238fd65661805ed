gen_sources += files(
  'code.cpp',
  'disassemble.cpp',
  'translate.cpp',
)
