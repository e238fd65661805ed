// The constants for IO#fcntl and IO.sysopen.
#include <fcntl.h>

#include "runtime/core/io/named_constants.h"
#include "runtime/interp/semantics.h"
#include "runtime/object/module.h"

namespace rvm {

void define_fcntl() {
  constexpr NamedConstant kConstants[] = {
      NAMED(F_DUPFD),  NAMED(F_GETFD),      NAMED(F_SETFD),      NAMED(F_GETFL),    NAMED(F_SETFL),
      NAMED(F_GETLK),  NAMED(F_SETLK),      NAMED(F_SETLKW),     NAMED(F_RDLCK),    NAMED(F_WRLCK),
      NAMED(F_UNLCK),  NAMED(F_SETPIPE_SZ), NAMED(F_GETPIPE_SZ), NAMED(FD_CLOEXEC), NAMED(O_CREAT),
      NAMED(O_EXCL),   NAMED(O_NOCTTY),     NAMED(O_TRUNC),      NAMED(O_APPEND),   NAMED(O_NONBLOCK),
      NAMED(O_NDELAY), NAMED(O_RDONLY),     NAMED(O_RDWR),       NAMED(O_WRONLY),   NAMED(O_ACCMODE)};
  ClassBuilder fcntl(define_module(*classes.Object, "Fcntl"));
  define_constants(fcntl, kConstants);
  fcntl.constant("VERSION", interned_string("1.3.0", EncodingId::Utf8));
}

}  // namespace rvm
