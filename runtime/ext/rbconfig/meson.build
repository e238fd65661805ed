on_demand_ruby_sources += files('rbconfig.rb', 'sizeof.rb')
