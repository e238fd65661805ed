on_demand_ruby_sources += files('delegate.rb')
