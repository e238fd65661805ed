runtime_sources = []
# Ruby files of the core library: those that run at start-up, in this order, and those that `load_embedded` runs.
boot_ruby_sources = []
on_demand_ruby_sources = []

# Each shared library adds to the time that every script takes to start.
runtime_deps = [
  gen_dep,
  fmt,
  threads,
  dependency('gmp'),
  dependency('libxxhash'),
  dependency('oniguruma').partial_dependency(compile_args: true, includes: true),
  dependency('libpcre2-8', static: true),
  dependency('libutf8proc', static: true),
  dependency('libmd', static: true),
  dependency('yaml-0.1', static: true),
  dependency('zlib', static: true),
  dependency('libzstd', static: true),
  dependency('boost', modules: ['context'], static: true),
]

subdir('cli')
subdir('packed')
subdir('heap')
subdir('object')
subdir('interp')
subdir('core')
subdir('ext')
subdir('capi')
subdir('packer')

embed = executable('embed', 'core/embed.cpp', dependencies: [gen_dep, fmt], include_directories: root_include)
embedded_core = custom_target(
  'embedded_core',
  output: 'embedded_core.cpp',
  command: [
    embed, '@OUTPUT@', get_option('b_coverage') ? ['--count-lines'] : [],
    boot_ruby_sources, '--on-demand', on_demand_ruby_sources,
  ],
)

runtime_lib = static_library(
  'runtime',
  runtime_sources,
  embedded_core,
  cpp_pch: '../headers/pch/standard.h',
  cpp_args: ['-include', 'runtime/core/concurrency/moving_errno.h'],
  dependencies: runtime_deps,
  include_directories: root_include,
  implicit_include_directories: false,
)
