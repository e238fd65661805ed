on_demand_ruby_sources += files(
  'calendar.rb',
  'construction.rb',
  'date.rb',
  'date_time.rb',
  'fields.rb',
  'formats.rb',
  'free_text.rb',
  'infinity.rb',
  'standards.rb',
  'template.rb',
  'zones.rb',
)
