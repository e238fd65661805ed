subdir('manager')

# Generated code finds the runtime's functions in the executable, which must therefore export them.
toolchain_deps = [fmt, threads, dependency('libmd'), dependency('dl')]
toolchain = declare_dependency(
  link_with: static_library('toolchain', manager_sources, include_directories: root_include, dependencies: toolchain_deps),
  link_args: ['-rdynamic'],
  dependencies: toolchain_deps,
)
