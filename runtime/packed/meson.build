runtime_sources += files(
  'archive.cpp',
  'folder.cpp',
  'interposer_calls.cpp',
  'listing.cpp',
)

launcher = executable(
  'launcher.bin',
  'launcher/check.cpp',
  'launcher/launcher.cpp',
  'launcher/memory.cpp',
  'launcher/without_proc.cpp',
  include_directories: root_include,
  cpp_args: ['-fPIE', '-fno-builtin', '-DXXH_FORCE_MEMORY_ACCESS=1', '-fno-exceptions', '-fno-stack-protector',
             '-fvisibility=hidden', '-fno-asynchronous-unwind-tables'],
  link_args: ['-nostdlib', '-static-pie', '-s', '-Wl,-z,noseparate-code,-z,norelro'],
  override_options: ['b_sanitize=none', 'b_coverage=false', 'optimization=2'],
)
interposer = shared_module(
  'interposer',
  'interposer.c',
  name_prefix: '',
  include_directories: root_include,
  link_args: ['-s', '-Wl,-z,noseparate-code'],
  override_options: ['b_sanitize=none', 'b_coverage=false', 'optimization=2'],
)
runtime_sources += custom_target(
  'packed_parts',
  input: [launcher, interposer],
  output: 'packed_parts.o',
  command: [find_program('ld'), '-r', '-z', 'noexecstack', '-b', 'binary', '-o', '@OUTPUT@', '@INPUT@'],
)
