runtime_sources += files(
  'access.cpp',
  'choices.cpp',
  'comparison.cpp',
  'editing.cpp',
  'nesting.cpp',
  'order.cpp',
  'sums.cpp',
)
boot_ruby_sources += files(
  'array.rb',
  'iteration.rb',
  'combinations.rb',
)
