unit_test_sources += files('stack_code_test.cpp', 'stack_verifier.cpp')
unit_test_deps += gen_dep
unit_test_deps += declare_dependency(compile_args: '-DPROJECT_ROOT="@0@"'.format(meson.project_source_root()))
