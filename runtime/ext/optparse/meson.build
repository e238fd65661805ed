on_demand_ruby_sources += files('optparse.rb')
