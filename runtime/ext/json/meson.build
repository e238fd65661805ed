runtime_sources += files('generator.cpp', 'json.cpp', 'parser.cpp', 'scanner.cpp', 'settings.cpp')
on_demand_ruby_sources += files('common.rb', 'ext.rb', 'json.rb', 'parsing.rb', 'state.rb', 'version.rb')
