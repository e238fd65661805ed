runtime_sources += files('digest.cpp')
on_demand_ruby_sources += files('bubblebabble.rb', 'digest.rb', 'md5.rb', 'rmd160.rb', 'sha1.rb', 'sha2.rb')
