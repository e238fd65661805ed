jit_sources += files(
  'archive.cpp',
  'libraries.cpp',
  'profile.cpp',
  'recorder.cpp',
  'resolver.cpp',
  'shelf.cpp',
  'store_command.cpp',
  'traits.cpp',
  'unit_record.cpp',
)
