on_demand_ruby_sources += files('alone.rb', 'rbconfig.rb', 'sizeof.rb')
