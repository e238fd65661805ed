on_demand_ruby_sources += files('error_highlight.rb', 'formatter.rb')
