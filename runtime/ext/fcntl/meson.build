runtime_sources += files('fcntl.cpp')
