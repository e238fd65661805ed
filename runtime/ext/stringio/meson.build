runtime_sources += files('stringio.cpp')
on_demand_ruby_sources += files('stringio.rb')
