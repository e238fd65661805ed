runtime_sources += files(
  'packer.cpp',
  'references.cpp',
  'writer.cpp',
)
on_demand_ruby_sources += files(
  'bundle.rb',
  'contents.rb',
  'gem_set.rb',
  'library.rb',
  'package.rb',
  'packer.rb',
  'path_expression.rb',
  'problems.rb',
  'project.rb',
  'reference.rb',
  'resolver.rb',
  'search.rb',
  'secrets.rb',
  'shared_libraries.rb',
  'summary.rb',
  'training.rb',
)
