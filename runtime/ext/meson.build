runtime_sources += files('extensions.cpp')

# One subdir() for each library that `require` finds inside the binary.
subdir('date')
subdir('digest')
subdir('json')
subdir('monitor')
subdir('rbconfig')
subdir('rubygems')
subdir('stringio')
subdir('strscan')
subdir('zlib')
