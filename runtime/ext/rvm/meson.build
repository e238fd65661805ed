runtime_sources += files('bench.cpp')
on_demand_ruby_sources += files(
  'bench.rb',
  'bench/chart.rb',
  'bench/report.rb',
  'bench/result.rb',
  'bench/statistics.rb',
  'bench/trial.rb',
)
