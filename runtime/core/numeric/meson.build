runtime_sources += files(
  'coercion.cpp',
  'float.cpp',
  'integer.cpp',
  'math.cpp',
  'number_text.cpp',
  'random.cpp',
  'rational.cpp',
  'rounding.cpp',
)
boot_ruby_sources += files(
  'numeric.rb',
  'steps.rb',
  'integer.rb',
  'float.rb',
  'random.rb',
  'rational.rb',
  'complex.rb',
  'conversions.rb',
)
