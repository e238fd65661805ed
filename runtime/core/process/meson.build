runtime_sources += files(
  'environment.cpp',
  'process_area.cpp',
  'process_calls.cpp',
  'process_identity.cpp',
  'redirection.cpp',
  'spawning.cpp',
)
boot_ruby_sources += files(
  'process.rb',
  'commands.rb',
)
on_demand_ruby_sources += files(
  'children.rb',
  'env.rb',
  'launch.rb',
  'process_parts.rb',
  'process_status.rb',
)

# It runs inside other programs, before their C library.
redirector = shared_module(
  'redirector',
  'redirector.c',
  name_prefix: '',
  include_directories: root_include,
  c_args: ['-ffreestanding', '-fno-stack-protector'],
  link_args: ['-nostdlib', '-s', '-Wl,--no-undefined'],
  override_options: ['b_sanitize=none', 'b_coverage=false'],
  install: true,
  install_dir: 'lib/rvm',
)
runtime_sources += custom_target(
  'redirector_bytes',
  input: redirector,
  output: 'redirector_bytes.o',
  command: [find_program('ld'), '-r', '-z', 'noexecstack', '-b', 'binary', '-o', '@OUTPUT@', '@INPUT@'],
)
