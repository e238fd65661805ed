on_demand_ruby_sources += files('enable_tracepoint_events.rb')
