runtime_sources += files('escape.cpp')
on_demand_ruby_sources += files('escape.rb')
