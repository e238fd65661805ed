runtime_sources += files('pty.cpp')
on_demand_ruby_sources += files('pty.rb')
