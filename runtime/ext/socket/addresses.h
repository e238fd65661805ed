// Socket addresses. Ruby code holds one as a binary String with the bytes of its `sockaddr`.
#pragma once

#include <sys/socket.h>

#include "runtime/core/io/system.h"

namespace rvm {

struct SocketAddress {
  SocketAddress() = default;
  explicit SocketAddress(String& packed);

  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  String& pack() const;
  int port() const;  // These two are for an IP address.
  String& numeric_host();

  sockaddr_storage storage{};
  socklen_t length = sizeof storage;
};

struct Addrinfo : Native {
  static constexpr bool kHasBarriers = true;
  static constexpr const char* kName = "socket/address";

  void trace(Tracer& tracer) const { tracer.mark({{packed, canonical_name, host, service}}); }
  String& bytes() const;
  int family() const;

  Field packed;
  int protocol_family = 0;
  int socket_type = 0;
  int protocol = 0;
  Field canonical_name;
  Field host;  // These two are what was looked up, if it was.
  Field service;
};

Addrinfo& make_addrinfo(String& packed, int type);
String& packed_address(Value address);  // Of an Addrinfo or a String.
void check_lookup(int code, const char* operation);

void define_addrinfo();
// The primitives that look up hosts, services and interfaces.
void define_address_lookup();

}  // namespace rvm
