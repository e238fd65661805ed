runtime_sources += files(
  'big_decimal.cpp',
  'conversions.cpp',
  'decimal.cpp',
  'decimal_text.cpp',
  'settings.cpp',
)
on_demand_ruby_sources += files(
  'bigdecimal.rb',
  'derived_math.rb',
  'math.rb',
  'series.rb',
  'special_math.rb',
  'util.rb',
)
