runtime_sources += files('emitter.cpp', 'parser.cpp', 'psych.cpp')
on_demand_ruby_sources += files('bindings.rb')
