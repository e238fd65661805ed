runtime_sources += files('strscan.cpp')
on_demand_ruby_sources += files('strscan.rb')
