jit_sources += files(
  'calls.cpp',
  'cold_call.cpp',
  'memory.cpp',
  'numbers.cpp',
  'objects.cpp',
)
