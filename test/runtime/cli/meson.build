unit_test_sources += files('options_test.cpp')
unit_test_deps += cli
