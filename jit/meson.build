subdir('manager')

# Generated code finds the runtime's functions in the executable, which must therefore export them. The store knows
# the executable by its build id.
toolchain_deps = [fmt, threads, dependency('libmd', static: true), dependency('libxxhash'), dependency('dl')]
toolchain = declare_dependency(
  link_with: static_library('toolchain', manager_sources, include_directories: root_include, dependencies: toolchain_deps),
  link_args: ['-Wl,--export-dynamic-symbol=rvm_*', '-Wl,--build-id'],
  dependencies: toolchain_deps,
)

unit_header = custom_target(
  'unit_header',
  output: 'unit_header.cpp',
  command: [find_program('../scripts/minimise-header'), 'headers/unit.h', '@OUTPUT@'],
  depend_files: files(
    '../headers/aarch64.h',
    '../headers/arithmetic.h',
    '../headers/layout.h',
    '../headers/machine.h',
    '../headers/processor.h',
    '../headers/support.h',
    '../headers/unit.h',
    '../headers/value.h',
    '../headers/x86_64.h',
  ),
)

jit_sources = []
subdir('deopt')
subdir('ir')
subdir('builder')
subdir('passes')
subdir('emit')
subdir('support')
subdir('records')
subdir('engine')

jit_lib = static_library(
  'jit',
  jit_sources,
  unit_header,
  cpp_pch: '../headers/pch/standard.h',
  dependencies: [fmt, dependency('zlib', static: true)],
  include_directories: root_include,
  implicit_include_directories: false,
)
