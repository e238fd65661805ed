on_demand_ruby_sources += files(
  'arithmetic.rb',
  'bigdecimal.rb',
  'construction.rb',
  'formats.rb',
  'math.rb',
  'modes.rb',
  'series.rb',
  'util.rb',
)
