// From a program's name for a file to an open descriptor.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <memory>

#include "runtime/core/encoding/transcoding.h"
#include "runtime/core/io/background.h"
#include "runtime/core/io/system.h"
#include "runtime/packed/folder.h"

namespace rvm {
namespace {

// Opening a FIFO waits for its other end, which may be another thread's to open.
int open_fifo(const Path& path, int flags) {
  struct Opening {
    ~Opening() {
      if (descriptor >= 0) close(descriptor);
    }
    int descriptor = -1;
    int error = 0;
  };
  const auto opening = std::make_shared<Opening>();
  run_in_background([opening, path, flags] {
    opening->descriptor = open(path, flags, 0);
    opening->error = errno;
  });
  errno = opening->error;
  return std::exchange(opening->descriptor, -1);
}

}  // namespace

String& to_path(Value value) {
  if (!value.is<String>()) {
    const Value converted = call_if_responds(value, "to_path"_sym);
    value = to_string(converted.is_unset() ? value : converted);
  }
  auto& path = value.as<String>();
  if (!is_ascii_compatible(path.encoding())) {
    raise_encoding_error("CompatibilityError"_sym,
                         fmt::format("path name must be ASCII-compatible ({}): {}", encoding_name(path.encoding()),
                                     inspect_string(path).view()));
  }
  if (path.view().find('\0') != std::string_view::npos)
    raise_error(classes.ArgumentError, "path name contains null byte");
  // Only a program that has asked for an internal encoding has its names converted back.
  const bool converts = default_internal_encoding() && path.encoding() != EncodingId::Binary &&
                        path.encoding() != default_external_encoding() && !is_ascii_only(path);
  String* converted = converts ? try_transcode(path, default_external_encoding()) : nullptr;
  return converted != nullptr ? *converted : path;
}

int open_file(Value name, int flags, int permissions) {
  const Path path(name);
  struct stat status {};
  const bool parks = (flags & O_NONBLOCK) == 0 && other_threads_exist() && packed::stat(path, &status) == 0 &&
                     S_ISFIFO(status.st_mode);
  while (true) {
    const int descriptor = parks ? open_fifo(path, flags | O_CLOEXEC)
                                 : with_descriptors([&] { return packed::open(path, flags | O_CLOEXEC, permissions); });
    if (descriptor >= 0 || errno != EINTR) return static_cast<int>(check_call(descriptor, "rb_sysopen", path));
    poll();
  }
}

}  // namespace rvm
