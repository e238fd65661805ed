on_demand_ruby_sources += files(
  'bootsnap.rb',
  'bundler.rb',
  'bundler_cli.rb',
  'did_you_mean.rb',
  'gem_environment.rb',
  'minitest.rb',
  'optparse.rb',
  'racc.rb',
  'rspec.rb',
  'test_unit.rb',
)
