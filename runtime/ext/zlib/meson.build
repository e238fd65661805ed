runtime_sources += files(
  'engine.cpp',
  'gzip_file.cpp',
  'gzip_reader.cpp',
  'gzip_writer.cpp',
  'streams.cpp',
  'zlib.cpp',
)
on_demand_ruby_sources += files('zlib.rb')
