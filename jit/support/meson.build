jit_sources += files(
  'calls.cpp',
  'memory.cpp',
  'numbers.cpp',
  'objects.cpp',
  'x86_64.cpp',
)
