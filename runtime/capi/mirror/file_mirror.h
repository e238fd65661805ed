// The mirror of an IO has an rb_io_t, whose buffers always look empty.
//
// Nothing tells of an IO's changes, so it is refreshed whenever it goes to C, as GetOpenFile makes it do.
#pragma once

#include "runtime/capi/mirror/mirror.h"
#include "runtime/core/io/io.h"

namespace rvm::capi {

class FileMirror : public Mirror {
 public:
  explicit FileMirror(Value io) : Mirror(io, Type::File) {}
  static FileMirror& of(const CFile& file) { return static_cast<FileMirror&>(at(VALUE::from_bits(file.self))); }

  IO& io() const { return object.as<IO>(); }
  void refresh();
  void adopt();  // The descriptor, mode and path that C may have written.
  CFile& make_open();

  CFile* pointer = nullptr;  // Null while the IO is not initialised.

 private:
  CFile file_ = {};
  int known_descriptor_ = 0;
  int known_mode_ = 0;
  uintptr_t known_path_ = 0;
};

CFile::Encodings encodings_of(const Coding& coding);
int mode_of(const IO& io);
void set_mode(IO& io, int mode);

}  // namespace rvm::capi
