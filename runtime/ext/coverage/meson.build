runtime_sources += files('coverage.cpp')
on_demand_ruby_sources += files('coverage.rb', 'measurement.rb')
