// The system calls on sockets. None of them blocks the process.
#include <fcntl.h>

#include "runtime/ext/socket/addresses.h"
#include "runtime/ext/socket/names.h"

namespace rvm {
namespace {

constexpr int kSocketFlags = SOCK_CLOEXEC | SOCK_NONBLOCK;

// Gives what the call does. `waiting` is true, or else whether to :raise or :return a Symbol if it would block.
Value attempt(IO& socket, int event, Value waiting, const char* operation, const std::function<long(int)>& call) {
  const auto try_once = [&](int descriptor) {
    const long result = call(descriptor);
    return errno == EAGAIN || errno == EINTR ? result : check_call(result, operation);
  };
  const long result = waiting.is_true() ? socket.retry(event, operation, try_once) : try_once(socket.open_descriptor());
  return result >= 0 ? Value::fixnum(result) : refuse_to_wait(event, waiting == Value("raise"_sym), operation);
}

Array& make_pair(int family, int type, int protocol) {
  int ends[2];
  check_call(with_descriptors([&] { return socketpair(family, type | kSocketFlags, protocol, ends); }),
             "socketpair(2)");
  return Array::of(Value::fixnum(ends[0]), Value::fixnum(ends[1]));
}

void attach_socket(IO& socket, int descriptor, bool is_foreign) {
  if (is_foreign && medium_of(descriptor) != Medium::Socket) raise_errno(EBADF, "not a socket file descriptor");
  socket.attach(descriptor, true, true, Medium::Socket);
  socket.set_coding(kBinaryCoding);
  socket.sync = true;
}

// There is no flag for one call. But no other process has a use for the socket until it is connected.
int start_connecting(int descriptor, const sockaddr* address, socklen_t length) {
  const int flags = fcntl(descriptor, F_GETFL);
  if ((flags & O_NONBLOCK) != 0) return connect(descriptor, address, length);
  fcntl(descriptor, F_SETFL, flags | O_NONBLOCK);
  const int result = connect(descriptor, address, length);
  const int error = errno;
  fcntl(descriptor, F_SETFL, flags);
  errno = error;
  return result;
}

// Gives errno, or 0.
template <auto kCall>
int call_with_address(IO& socket, String& packed) {
  SocketAddress address(packed);
  return kCall(socket.open_descriptor(), address.get(), address.length) < 0 ? errno : 0;
}

// [descriptor, address]
Value accept_connection(IO& socket, Value waiting) {
  SocketAddress peer;
  const Value accepted = attempt(socket, POLLIN, waiting, "accept(2)", [&](int listener) {
    const auto take = [&] { return accept4(listener, peer.get(), &peer.length, kSocketFlags); };
    const long descriptor = with_descriptors([&] { return call_if_ready(listener, POLLIN, take); });
    if (descriptor < 0 && errno == ECONNABORTED) errno = EAGAIN;
    return descriptor;
  });
  return accepted.is_fixnum() ? Array::of(accepted, peer.pack()) : accepted;
}

String& address_of(IO& socket, bool of_peer) {
  SocketAddress address;
  check_call((of_peer ? getpeername : getsockname)(socket.open_descriptor(), address.get(), &address.length),
             of_peer ? "getpeername(2)" : "getsockname(2)");
  return address.pack();
}

String& get_option(IO& socket, int level, int name) {
  char value[256];
  socklen_t length = sizeof value;
  check_call(getsockopt(socket.open_descriptor(), level, name, value, &length), "getsockopt(2)");
  return String::make({value, length}, EncodingId::Binary);
}

int get_number(IO& socket, int name) {
  int number = 0;
  socklen_t length = sizeof number;
  check_call(getsockopt(socket.open_descriptor(), SOL_SOCKET, name, &number, &length), "getsockopt(2)");
  return number;
}

long set_option(IO& socket, Value given_level, Value given_name, Value value) {
  const int level = to_level(given_level);
  const int name = to_option(level, given_name);
  const int number = value.is_integer() ? to_int32(value) : static_cast<int>(value.is_true());
  const bool is_number = value.is_integer() || value.is_true() || value.is_false();
  const std::string_view bytes =
      is_number ? std::string_view(reinterpret_cast<const char*>(&number), sizeof number) : to_string(value).view();
  return check_call(setsockopt(socket.open_descriptor(), level, name, bytes.data(), bytes.size()), "setsockopt(2)");
}

// Each control is [level, type, data].
std::string pack_controls(Array& controls) {
  std::string packed;
  for (long index = 0; index < controls.size(); ++index) {
    auto& control = controls[index].as<Array>();
    const std::string_view data = control[2].as<String>().view();
    const cmsghdr header{CMSG_LEN(data.size()), to_int32(control[0]), to_int32(control[1])};
    packed.append(reinterpret_cast<const char*>(&header), sizeof header).append(data);
    packed.resize(CMSG_ALIGN(packed.size()));
  }
  return packed;
}

Array& unpack_controls(msghdr& message) {
  Array& controls = Array::make();
  for (cmsghdr* header = CMSG_FIRSTHDR(&message); header != nullptr; header = CMSG_NXTHDR(&message, header)) {
    const std::string_view data(reinterpret_cast<char*>(CMSG_DATA(header)), header->cmsg_len - CMSG_LEN(0));
    controls.push(Array::of(Value::fixnum(header->cmsg_level), Value::fixnum(header->cmsg_type),
                            String::make(data, EncodingId::Binary)));
  }
  return controls;
}

// The flags, the destination and the controls may be nil.
Value send_message(IO& socket, String& data, Value given_flags, Value destination, Value controls, Value waiting) {
  const int flags = (given_flags.is_nil() ? 0 : to_int32(given_flags)) | MSG_DONTWAIT | MSG_NOSIGNAL;
  std::optional<SocketAddress> address;
  if (!destination.is_nil()) address.emplace(packed_address(destination));
  std::string packed = controls.is_nil() ? "" : pack_controls(controls.as<Array>());
  const char* operation = !controls.is_nil() ? "sendmsg(2)" : address ? "sendto(2)" : "send(2)";
  return attempt(socket, POLLOUT, waiting, operation, [&](int descriptor) {
    iovec part{const_cast<char*>(data.view().data()), data.view().size()};
    const msghdr message{
        address ? address->get() : nullptr, address ? address->length : 0, &part, 1, packed.data(), packed.size(), 0};
    return sendmsg(descriptor, &message, flags);
  });
}

// [data, sender's address, flags, controls]
Value receive_message(IO& socket, long size, int flags, long control_size, Value waiting) {
  if (size < 0 || control_size < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  if (socket.has_input()) raise_error(classes.IOError, "recv for buffered IO");
  const bool is_short = size <= static_cast<long>(kLongestShortRead);
  char* room = is_short ? short_read_room().data() : String::with_capacity(size).writable_bytes();
  char* controls = control_size > 0 ? String::with_capacity(control_size).writable_bytes() : nullptr;
  SocketAddress sender;
  iovec part{room, static_cast<size_t>(size)};
  msghdr message{sender.get(), sender.length, &part, 1, controls, static_cast<size_t>(control_size), 0};
  const Value count = attempt(socket, POLLIN, waiting, "recvfrom(2)", [&](int descriptor) {
    return recvmsg(descriptor, &message, flags | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  });
  if (!count.is_fixnum()) return count;
  String& data = String::make({room, static_cast<size_t>(std::min(count.as_fixnum(), size))}, EncodingId::Binary);
  sender.length = message.msg_namelen;
  return Array::of(data, sender.pack(), Value::fixnum(message.msg_flags), unpack_controls(message));
}

}  // namespace

void define_socket() {
  define_address_lookup();
  Module& basic = define_class(*classes.Object, "BasicSocket", *classes.IO);
  define_socket_names(define_class(*classes.Object, "Socket", basic));
  define_addrinfo();
  define_primitive("socket_create", [](int family, int type, int protocol) {
    return check_call(with_descriptors([&] { return socket(family, type | kSocketFlags, protocol); }), "socket(2)");
  });
  define_primitive("socket_attach", attach_socket);
  define_primitive("socket_pair", make_pair);
  define_primitive("socket_bind", call_with_address<bind>);
  define_primitive("socket_connect", call_with_address<start_connecting>);
  define_primitive("socket_listen", [](IO& socket, int backlog) {
    return check_call(listen(socket.open_descriptor(), backlog), "listen(2)");
  });
  define_primitive("socket_shutdown",
                   [](IO& socket, int how) { return shutdown(socket.open_descriptor(), how) < 0 ? errno : 0; });
  define_primitive("socket_set_access", [](IO& socket, bool readable, bool writable) {
    socket.readable = readable;
    socket.writable = writable;
  });
  define_primitive("socket_accept", accept_connection);
  define_primitive("socket_address", address_of);
  define_primitive("socket_get_option", get_option);
  define_primitive("socket_number", get_number);
  define_primitive("socket_set_option", set_option);
  define_primitive("socket_send", send_message);
  define_primitive("socket_receive", receive_message);
}

}  // namespace rvm
