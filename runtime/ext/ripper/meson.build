runtime_sources += files('ripper.cpp')
on_demand_ruby_sources += files(
  'calls.rb',
  'control.rb',
  'definitions.rb',
  'events.rb',
  'expressions.rb',
  'literals.rb',
  'missing_end.rb',
  'parser.rb',
  'patterns.rb',
  'remarks.rb',
  'scanner.rb',
  'states.rb',
  'syntax_hint.rb',
  'walker.rb',
)
