#include "runtime/capi/mirror/file_mirror.h"

#include "runtime/capi/mirror/encodings.h"

namespace rvm::capi {

CFile::Encodings encodings_of(const Coding& coding) {
  const auto in_c = [](std::optional<EncodingId> encoding) { return encoding ? c_encoding(*encoding) : nullptr; };
  if (!coding.internal) return {in_c(coding.external), nullptr, 0, abi.nil};
  return {in_c(coding.internal), c_encoding(coding.external_or_default()), 0, abi.nil};
}

int mode_of(const IO& io) {
  const auto when = [](bool condition, int flag) { return condition ? flag : 0; };
  return when(io.readable, CFile::kReadable) | when(io.writable, CFile::kWritable) | when(io.sync, CFile::kSync) |
         when(io.coding().binary, CFile::kBinary) | when(io.coding().unifies_newlines, CFile::kText) |
         when(io.is_terminal, CFile::kTerminal) | when(io.is_duplex, CFile::kDuplex) |
         when(!io.autoclose, CFile::kExternal);
}

void set_mode(IO& io, int mode) {
  io.readable = (mode & CFile::kReadable) != 0;
  io.writable = (mode & CFile::kWritable) != 0;
  io.sync = (mode & CFile::kSync) != 0;
  io.is_duplex = (mode & CFile::kDuplex) != 0;
  io.autoclose = (mode & CFile::kExternal) == 0;
  if ((mode & CFile::kBinary) != 0 && !io.coding().binary) io.set_coding(kBinaryCoding);
}

void FileMirror::refresh() {
  const IO& stream = io();
  known_flags = static_cast<uint32_t>(basic.flags ^ kFinalizeFlag);  // So that it is always adopted.
  if (stream.descriptor == IO::kUninitialised && pointer == nullptr) return;
  pointer = &file_;
  file_.self = address().bits;
  file_.descriptor = known_descriptor_ = std::max(stream.descriptor, -1);
  file_.mode = known_mode_ = mode_of(stream);
  file_.path = known_path_ = VALUE(stream.path.get()).bits;
  file_.child = stream.child;
  file_.line_number = static_cast<int>(stream.line_number);
  file_.writer = stream.writer.get().is_nil() ? 0 : VALUE(stream.writer.get()).bits;
  file_.encodings = encodings_of(stream.coding());
}

void FileMirror::adopt() {
  known_flags = static_cast<uint32_t>(basic.flags ^ kFinalizeFlag);
  if (pointer == nullptr) return;
  IO& stream = io();
  if (std::exchange(known_descriptor_, file_.descriptor) != file_.descriptor) {
    const bool closes = std::exchange(stream.autoclose, false);  // The old descriptor is C's business now.
    stream.close_descriptor();
    if (file_.descriptor >= 0) stream.attach(file_.descriptor, stream.readable, stream.writable);
    stream.autoclose = closes;
  }
  if (std::exchange(known_mode_, file_.mode) != file_.mode) set_mode(stream, file_.mode);
  if (std::exchange(known_path_, file_.path) != file_.path) stream.path.set(stream, VALUE::from_bits(file_.path));
}

CFile& FileMirror::make_open() {
  pointer = &file_;
  refresh();
  return file_;
}

}  // namespace rvm::capi
