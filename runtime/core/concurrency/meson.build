runtime_sources += files(
  'blocking_calls.cpp',
  'carriers.cpp',
  'condition_variable.cpp',
  'context.cpp',
  'descriptor_waits.cpp',
  'fiber.cpp',
  'locals.cpp',
  'monitor.cpp',
  'mutex.cpp',
  'pending_waits.cpp',
  'queue.cpp',
  'scheduler.cpp',
  'signal_handlers.cpp',
  'signals.cpp',
  'sleeping.cpp',
  'stacks.cpp',
  'thread.cpp',
  'thread_group.cpp',
  'thread_settings.cpp',
  'waiters.cpp',
)
boot_ruby_sources += files(
  'fiber.rb',
  'mutex.rb',
  'thread.rb',
)
on_demand_ruby_sources += files(
  'fiber_scheduler.rb',
)
