unit_test_sources += files(
  'code_store_test.cpp',
  'compile_service_test.cpp',
  'faults_test.cpp',
  'sandbox.cpp',
)
unit_test_deps += toolchain
