# Needs Clang and libFuzzer's instrumentation, which scripts/fuzz sets up.
executable(
  'fuzz_front_end',
  'front_end.cpp',
  '../gen/stack_verifier.cpp',
  dependencies: gen_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
