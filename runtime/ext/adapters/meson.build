on_demand_ruby_sources += files('concurrent.rb', 'did_you_mean.rb', 'optparse.rb', 'racc.rb', 'rspec.rb')
