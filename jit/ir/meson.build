jit_sources += files(
  'fold.cpp',
  'function.cpp',
  'node.cpp',
  'print.cpp',
  'type.cpp',
  'verify.cpp',
)
