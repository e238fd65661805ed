runtime_sources += files(
  'context.cpp',
  'fiber.cpp',
  'mutex.cpp',
  'scheduler.cpp',
  'signals.cpp',
  'stacks.cpp',
  'thread.cpp',
  'tracing.cpp',
  'waiters.cpp',
)
boot_ruby_sources += files(
  'fiber.rb',
  'mutex.rb',
  'thread.rb',
  'thread_group.rb',
)
on_demand_ruby_sources += files(
  'fiber_scheduler.rb',
  'queue.rb',
  'signal.rb',
  'trace_point.rb',
)
