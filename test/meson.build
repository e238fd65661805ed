# All C++ tests link into one executable. Each subfolder appends its files and the libraries they test.
if not get_option('tests')
  subdir_done()
endif

catch2 = dependency('catch2')
has_own_main = catch2.version().version_compare('>=3')
unit_test_sources = has_own_main ? [] : files('unit_main.cpp')
unit_test_deps = [has_own_main ? dependency('catch2-with-main') : catch2, fmt]

# One subdir() line for each folder of C++ tests.
subdir('gen')
subdir('jit/manager')
subdir('runtime/cli')
subdir('runtime/heap')

unit_tests = executable(
  'unit_tests',
  unit_test_sources,
  include_directories: root_include,
  dependencies: unit_test_deps,
  override_options: ['optimization=0'], # Catch2's macros take several times longer to optimise than to run.
  build_by_default: false,
)
test('unit', unit_tests)

subdir('fuzz')
