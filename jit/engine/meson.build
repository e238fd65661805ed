jit_sources += files(
  'compilation.cpp',
  'credit.cpp',
  'drafts.cpp',
  'engine.cpp',
  'exits.cpp',
  'heat_queue.cpp',
  'lifetimes.cpp',
  'perf_map.cpp',
  'records.cpp',
  'report.cpp',
  'ruby_interface.cpp',
  'sampling.cpp',
)
