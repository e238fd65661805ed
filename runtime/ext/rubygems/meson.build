on_demand_ruby_sources += files('rubygems.rb', 'start.rb')
