on_demand_ruby_sources += files(
  'did_you_mean.rb',
  'minitest.rb',
  'optparse.rb',
  'racc.rb',
  'rspec.rb',
  'test_unit.rb',
)
