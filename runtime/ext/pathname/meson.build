on_demand_ruby_sources += files('pathname.rb')
