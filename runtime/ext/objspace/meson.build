runtime_sources += files('objspace.cpp')
on_demand_ruby_sources += files('objspace.rb')
