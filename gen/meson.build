gen_sources = []
subdir('syntax')
subdir('stack')
subdir('rtl')

gen_deps = [fmt, dependency('libutf8proc', static: true)]
gen_lib = static_library(
  'gen',
  gen_sources,
  cpp_pch: '../headers/pch/standard.h',
  include_directories: root_include,
  dependencies: gen_deps,
)
gen_dep = declare_dependency(link_with: gen_lib, include_directories: root_include, dependencies: gen_deps)
