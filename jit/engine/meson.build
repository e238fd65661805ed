jit_sources += files(
  'compilation.cpp',
  'credit.cpp',
  'engine.cpp',
  'exits.cpp',
  'heat_queue.cpp',
  'lifetimes.cpp',
  'records.cpp',
  'report.cpp',
  'ruby_interface.cpp',
  'sampling.cpp',
)
