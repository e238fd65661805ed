on_demand_ruby_sources += files('did_you_mean.rb')
