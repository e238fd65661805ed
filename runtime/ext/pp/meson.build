on_demand_ruby_sources += files('core_classes.rb', 'pp.rb')
