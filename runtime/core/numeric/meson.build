runtime_sources += files(
  'coercion.cpp',
  'complex.cpp',
  'complex_arithmetic.cpp',
  'conversions.cpp',
  'exact.cpp',
  'float.cpp',
  'integer.cpp',
  'math.cpp',
  'number_text.cpp',
  'operations.cpp',
  'random.cpp',
  'rational.cpp',
  'rounding.cpp',
)
boot_ruby_sources += files(
  'numeric.rb',
  'steps.rb',
  'integer.rb',
  'random.rb',
)
