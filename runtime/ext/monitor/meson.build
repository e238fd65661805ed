on_demand_ruby_sources += files('monitor.rb')
