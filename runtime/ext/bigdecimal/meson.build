on_demand_ruby_sources += files(
  'arithmetic.rb',
  'bigdecimal.rb',
  'construction.rb',
  'derived_math.rb',
  'formats.rb',
  'math.rb',
  'modes.rb',
  'series.rb',
  'special_math.rb',
  'util.rb',
)
