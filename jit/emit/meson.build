jit_sources += files(
  'exits.cpp',
  'expressions.cpp',
  'statements.cpp',
)
