on_demand_ruby_sources += files('impl.rb')
