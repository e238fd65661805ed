runtime_sources += files(
  'boot.cpp',
)
subdir('kernel')
subdir('numeric')
subdir('collection')
subdir('text')
subdir('concurrency')
subdir('system')
subdir('time')
subdir('marshal')
