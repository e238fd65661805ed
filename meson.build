project(
  'rvm',
  ['cpp', 'c'],
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=gnu++20',
    'c_std=gnu11',
    'warning_level=2',
    'optimization=2',
    'debug=false',
    'b_ndebug=true',
    'b_staticpic=false',
  ],
)

# Floating-point results must match generated code bit for bit, and heap objects are viewed through several types.
add_project_arguments('-ffp-contract=off', '-fno-strict-aliasing', language: ['cpp', 'c'])

# The code takes `char` to be signed.
if meson.get_compiler('c').get_define('__CHAR_UNSIGNED__') != ''
  add_project_arguments('-fsigned-char', language: ['cpp', 'c'])
endif

# The linker puts the functions that start-up runs side by side: see scripts/order-start-up.
add_project_arguments('-ffunction-sections', language: 'cpp')

compiler = meson.get_compiler('cpp')
if compiler.get_id() == 'gcc' and compiler.version().version_compare('>=13')
  # It takes a reference into the heap, such as `call().as<Array>()`, for one into the temporary Value.
  add_project_arguments('-Wno-dangling-reference', language: 'cpp')
  # Without strict aliasing, GCC 14.2 may conclude that a function reads no memory, and drop what was stored for it.
  add_project_arguments('-fno-ipa-modref', language: ['cpp', 'c'])
endif

if get_option('b_coverage')
  add_project_arguments('-DRVM_COVERAGE', language: 'cpp')
endif

root_include = include_directories('.')
fmt = dependency('fmt')
threads = dependency('threads')

subdir('gen')
subdir('runtime')
subdir('jit')

# mimalloc replaces malloc by being linked first, though nothing names it.
mimalloc = meson.get_compiler('cpp').find_library('mimalloc')
is_sanitized = get_option('b_sanitize') != 'none'

# Fewer pages to map and to relocate at start-up. Some linkers lack some of these.
start_up_order = meson.project_source_root() / 'runtime/cli/start_up.ld'
start_up_link_args = meson.get_compiler('cpp').get_supported_link_arguments(
  '-Wl,--gc-sections',
  '-Wl,-z,pack-relative-relocs',
  '-Wl,-T,' + start_up_order,
)

rvm = executable(
  'rvm',
  'runtime/cli/main.cpp',
  'runtime/cli/fmt_library.cpp',
  link_whole: [runtime_lib, jit_lib],
  dependencies: [is_sanitized ? [] : mimalloc, cli, toolchain, runtime_deps],
  link_args: [
    '-Wl,--dynamic-list=' + meson.project_source_root() / 'runtime/capi/exports.list',
    is_sanitized ? [] : ['-static-libstdc++', '-static-libgcc'],
    start_up_link_args,
  ],
  link_depends: start_up_order,
  install: true,
)

custom_target(
  'manual',
  output: 'rvm.1',
  command: [find_program('scripts/make-manual'), rvm],
  capture: true,
  install: true,
  install_dir: get_option('mandir') / 'man1',
)

subdir('test')
