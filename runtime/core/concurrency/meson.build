runtime_sources += files(
)
boot_ruby_sources += files(
)
