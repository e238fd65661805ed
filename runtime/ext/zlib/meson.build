runtime_sources += files('zlib.cpp')
on_demand_ruby_sources += files('gzip_file.rb', 'gzip_reader.rb', 'gzip_writer.rb', 'streams.rb', 'zlib.rb')
