runtime_sources += files('debug.cpp')
on_demand_ruby_sources += files('frames.rb', 'sequences.rb')
