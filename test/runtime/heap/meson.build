unit_test_sources += files('../../../runtime/heap/pacing.cpp', 'pacing_test.cpp')
