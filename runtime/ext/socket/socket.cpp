// The system calls on sockets. None of them blocks: one that would gives nil, and Ruby code waits for the descriptor.
#include <fcntl.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include "runtime/core/system/named_constants.h"
#include "runtime/ext/socket/addresses.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr int kSocketFlags = SOCK_CLOEXEC | SOCK_NONBLOCK;

constexpr NamedConstant kConstants[] = {
#include "runtime/ext/socket/constants.def"
};

// False if the call should be made again when the socket is ready.
bool has_finished(long result, const char* operation) {
  return (result >= 0 || (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)) &&
         check_call(result, operation) >= 0;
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
Array* accept_connection(IO& socket) {
  SocketAddress peer;
  const int listener = socket.open_descriptor();
  const auto take = [&] { return accept4(listener, peer.get(), &peer.length, kSocketFlags); };
  const long accepted = with_descriptors([&] { return call_if_ready(listener, POLLIN, take); });
  return has_finished(accepted, "accept(2)") ? &Array::of(Value::fixnum(accepted), peer.pack()) : nullptr;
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

long set_option(IO& socket, int level, int name, String& value) {
  return check_call(setsockopt(socket.open_descriptor(), level, name, value.view().data(), value.byte_count()),
                    "setsockopt(2)");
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

// An empty destination is none.
std::optional<long> send_message(IO& socket, String& data, int flags, String& destination, Array& controls) {
  SocketAddress address(destination);
  std::string packed = pack_controls(controls);
  iovec part{const_cast<char*>(data.view().data()), data.view().size()};
  const msghdr message{
      destination.empty() ? nullptr : address.get(), address.length, &part, 1, packed.data(), packed.size(), 0};
  const long count = sendmsg(socket.open_descriptor(), &message, flags | MSG_DONTWAIT | MSG_NOSIGNAL);
  return has_finished(count, "sendmsg(2)") ? std::optional(count) : std::nullopt;
}

// [data, sender's address, flags, controls]
Array* receive_message(IO& socket, long size, int flags, long control_size) {
  if (size < 0 || control_size < 0) raise_error(classes.ArgumentError, "negative string size (or size too big)");
  if (socket.has_input()) raise_error(classes.IOError, "recv for buffered IO");
  const bool is_short = size <= static_cast<long>(kLongestShortRead);
  char* room = is_short ? short_read_room().data() : String::with_capacity(size).writable_bytes();
  String& controls = String::with_capacity(control_size, EncodingId::Binary);
  SocketAddress sender;
  iovec part{room, static_cast<size_t>(size)};
  msghdr message{
      sender.get(), sender.length, &part, 1, controls.writable_bytes(), static_cast<size_t>(control_size), 0};
  const long count = recvmsg(socket.open_descriptor(), &message, flags | MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
  if (!has_finished(count, "recvfrom(2)")) return nullptr;
  String& data = String::make({room, static_cast<size_t>(std::min(count, size))}, EncodingId::Binary);
  sender.length = message.msg_namelen;
  return &Array::of(data, sender.pack(), Value::fixnum(message.msg_flags & ~MSG_CMSG_CLOEXEC),
                    unpack_controls(message));
}

}  // namespace

void define_socket() {
  define_address_lookup();
  Module& basic = define_class(*classes.Object, "BasicSocket", *classes.IO);
  ClassBuilder constants(define_module(define_class(*classes.Object, "Socket", basic), "Constants"));
  define_constants(constants, kConstants);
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
  define_primitive("socket_set_option", set_option);
  define_primitive("socket_send", send_message);
  define_primitive("socket_receive", receive_message);
}

}  // namespace rvm
