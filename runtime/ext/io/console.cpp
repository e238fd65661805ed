// The system calls on terminals. A terminal's mode travels as a String that holds its `termios`.
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "runtime/core/io/system.h"

namespace rvm {
namespace {

void check(IO& io, int result) {
  if (result >= 0) return;
  const int number = errno;
  auto* path = io.path.get().try_as<String>();
  raise_errno(number, path != nullptr ? path->view() : "");
}

String& pack(const termios& mode) {
  return String::make({reinterpret_cast<const char*>(&mode), sizeof mode}, EncodingId::Binary);
}

termios unpack(String& bytes) {
  termios mode{};
  bytes.view().copy(reinterpret_cast<char*>(&mode), sizeof mode);
  return mode;
}

String& current_mode(IO& io) {
  termios mode{};
  check(io, tcgetattr(io.open_descriptor(), &mode));
  return pack(mode);
}

void set_mode(IO& io, String& bytes) {
  const termios mode = unpack(bytes);
  io.flush();
  check(io, tcsetattr(io.open_descriptor(), TCSANOW, &mode));
}

String& raw_mode(String& bytes, int least_bytes, int tenths_of_second, bool keeps_signals) {
  termios mode = unpack(bytes);
  cfmakeraw(&mode);
  mode.c_cc[VMIN] = static_cast<cc_t>(least_bytes);
  mode.c_cc[VTIME] = static_cast<cc_t>(tenths_of_second);
  if (keeps_signals) {
    mode.c_iflag |= BRKINT;
    mode.c_lflag |= ISIG;
    mode.c_oflag |= OPOST;
  }
  return pack(mode);
}

String& cooked_mode(String& bytes) {
  termios mode = unpack(bytes);
  mode.c_iflag |= BRKINT | ISTRIP | ICRNL | IXON;
  mode.c_oflag |= OPOST;
  mode.c_lflag |= ECHO | ECHOE | ECHOK | ECHONL | ICANON | ISIG | IEXTEN;
  return pack(mode);
}

String& mode_with_echo(String& bytes, bool echoes) {
  termios mode = unpack(bytes);
  mode.c_lflag = echoes ? mode.c_lflag | ECHO : mode.c_lflag & ~(ECHO | ECHONL);
  return pack(mode);
}

Array& window_size(IO& io) {
  winsize size{};
  check(io, ioctl(io.open_descriptor(), TIOCGWINSZ, &size));
  return Array::of(Value::fixnum(size.ws_row), Value::fixnum(size.ws_col));
}

void set_window_size(IO& io, int rows, int columns, int width, int height) {
  const auto narrow = [](int number) { return static_cast<unsigned short>(number); };
  const winsize size{narrow(rows), narrow(columns), narrow(width), narrow(height)};
  check(io, ioctl(io.open_descriptor(), TIOCSWINSZ, &size));
}

template <int kQueue>
IO& discard(IO& self) {
  if (isatty(self.open_descriptor()) != 0) check(self, tcflush(self.descriptor, kQueue));
  return self;
}

}  // namespace

void define_io_console() {
  ClassBuilder io(classes.IO);
  io.method("winsize", window_size);
  io.method("iflush", discard<TCIFLUSH>);
  io.method("oflush", discard<TCOFLUSH>);
  io.method("ioflush", discard<TCIOFLUSH>);
  io.method("echo?", [](IO& self) { return (unpack(current_mode(self)).c_lflag & ECHO) != 0; });
  io.method("ttyname", [](IO& self) {
    const char* name = ttyname(self.open_descriptor());
    return name != nullptr ? &make_external_string(name) : nullptr;
  });
  define_primitive("terminal_mode", current_mode);
  define_primitive("set_terminal_mode", set_mode);
  define_primitive("raw_terminal_mode", raw_mode);
  define_primitive("cooked_terminal_mode", cooked_mode);
  define_primitive("terminal_mode_with_echo", mode_with_echo);
  define_primitive("set_window_size", set_window_size);
}

}  // namespace rvm
