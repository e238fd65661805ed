// Making a pseudo-terminal.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdlib>

#include "runtime/core/io/system.h"
#include "runtime/object/array.h"

namespace rvm {
namespace {

// The descriptors of its master and its slave, and the slave's path. Only this user may open the slave.
Array& open_terminal() {
  constexpr int kFlags = O_RDWR | O_NOCTTY | O_CLOEXEC;
  std::array<char, PATH_MAX> path{};
  const int master = posix_openpt(kFlags);
  const bool is_ready =
      master >= 0 && grantpt(master) == 0 && unlockpt(master) == 0 && ptsname_r(master, path.data(), path.size()) == 0;
  const int slave = is_ready ? open(path.data(), kFlags) : -1;
  if (slave < 0) {
    if (master >= 0) close(master);
    raise_error(classes.RuntimeError, "can't get Master/Slave device");
  }
  fchmod(slave, S_IRUSR | S_IWUSR);
  const Value parts[] = {Value::fixnum(master), Value::fixnum(slave), make_external_string(path.data())};
  return Array::from(parts);
}

}  // namespace

void define_pty() {
  define_primitive("open_terminal", open_terminal);
  define_primitive("copy_descriptor", [](int descriptor) { return check_call(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)); });
}

}  // namespace rvm
