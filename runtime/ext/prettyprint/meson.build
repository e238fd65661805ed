on_demand_ruby_sources += files('prettyprint.rb')
