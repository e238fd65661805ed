runtime_sources += files('reading.cpp', 'stringio.cpp')
on_demand_ruby_sources += files('stringio.rb')
