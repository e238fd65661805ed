runtime_sources += files(
  'binding.cpp',
  'classes.cpp',
  'core_coverage.cpp',
  'definition_primitives.cpp',
  'eval_cache.cpp',
  'evals.cpp',
  'method_lists.cpp',
  'method_objects.cpp',
  'module_constants.cpp',
  'module_methods.cpp',
  'procs.cpp',
  'refinements.cpp',
  'reflection_area.cpp',
  'signatures.cpp',
  'stack_frames.cpp',
  'tracing.cpp',
)
boot_ruby_sources += files(
  'modules.rb',
  'procs.rb',
)
on_demand_ruby_sources += files(
  'callables.rb',
  'trace_point.rb',
)
