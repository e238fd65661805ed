runtime_sources += files('etc.cpp')
on_demand_ruby_sources += files('etc.rb')
