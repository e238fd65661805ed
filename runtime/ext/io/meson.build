runtime_sources += files('console.cpp')
on_demand_ruby_sources += files('console.rb', 'nonblock.rb', 'wait.rb')
