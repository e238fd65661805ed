runtime_sources += files(
  'boot.cpp',
  'late_constants.cpp',
  'library.cpp',
)

# Their Ruby files run in this order at start-up.
subdir('reflection')
subdir('kernel')
subdir('loading')
subdir('gc')
subdir('profiling')
subdir('numeric')
subdir('collection')
subdir('encoding')
subdir('string')
subdir('regexp')
subdir('concurrency')
subdir('io')
subdir('file')
subdir('process')
subdir('time')
subdir('marshal')
