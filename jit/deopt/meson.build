jit_sources += files(
  'frame_layout.cpp',
  'rebuild.cpp',
)
