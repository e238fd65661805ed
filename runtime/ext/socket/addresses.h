// Socket addresses. Ruby code holds one as a binary String with the bytes of its `sockaddr`.
#pragma once

#include <sys/socket.h>

#include "runtime/core/system/system.h"

namespace rvm {

struct SocketAddress {
  SocketAddress() = default;
  explicit SocketAddress(String& packed);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  String& pack() const;

  sockaddr_storage storage{};
  socklen_t length = sizeof storage;
};

// The primitives that look up hosts, services and interfaces.
void define_address_lookup();

}  // namespace rvm
