on_demand_ruby_sources += files('without_ripper.rb')
