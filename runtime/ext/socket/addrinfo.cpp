// The native half of Addrinfo.
#include <arpa/inet.h>
#include <netdb.h>

#include "runtime/ext/socket/addresses.h"
#include "runtime/ext/socket/names.h"
#include "runtime/interp/constants.h"

namespace rvm {
namespace {

Module* addrinfo_class;

bool is_ip(int family) { return family == AF_INET || family == AF_INET6; }

SocketAddress ip_address_of(Addrinfo& self) {
  if (is_ip(self.family())) return SocketAddress(self.bytes());
  raise_error(&native::expect<Module>(get_constant(*classes.Object, "SocketError"_sym)), "need IPv4 or IPv6 address");
}

void set_fields(Addrinfo& self, String& packed, Value family, Value type, Value protocol) {
  self.protocol_family = to_family(family);
  self.socket_type = to_socket_type(type);
  self.protocol = protocol.is_nil() ? 0 : to_int32(protocol);
  self.packed.set(self, String::make(packed.view(), EncodingId::Binary));
}

void set_origin(Addrinfo& self, Value canonical_name, Value host, Value service) {
  self.canonical_name.set(self, canonical_name);
  self.host.set(self, host);
  self.service.set(self, service);
}

}  // namespace

String& Addrinfo::bytes() const {
  if (packed.get().is_nil()) raise_error(classes.TypeError, "uninitialized socket address");
  return packed.get().as<String>();
}

int Addrinfo::family() const {
  sa_family_t number = AF_UNSPEC;
  if (bytes().view().size() >= sizeof number) bytes().view().copy(reinterpret_cast<char*>(&number), sizeof number);
  return number;
}

Addrinfo& make_addrinfo(String& packed, int type) {
  auto& address = make<Addrinfo>(*addrinfo_class);
  address.packed.set(address, packed);
  address.protocol_family = address.family();
  address.socket_type = type;
  return address;
}

String& packed_address(Value address) {
  return address.is<Addrinfo>() ? address.as<Addrinfo>().bytes() : to_string(address);
}

// Both families have their port in the same place.
int SocketAddress::port() const { return ntohs(reinterpret_cast<const sockaddr_in&>(storage).sin_port); }

String& SocketAddress::numeric_host() {
  char host[NI_MAXHOST] = "";
  if (storage.ss_family == AF_INET) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(&reinterpret_cast<sockaddr_in&>(storage).sin_addr);
    return String::make(fmt::format("{}.{}.{}.{}", bytes[0], bytes[1], bytes[2], bytes[3]), EncodingId::UsAscii);
  }
  check_lookup(getnameinfo(get(), length, host, sizeof host, nullptr, 0, NI_NUMERICHOST), "getnameinfo");
  return make_ascii_string(host);
}

void define_addrinfo() {
  heap::pin(addrinfo_class = &define_class(*classes.Object, "Addrinfo", *classes.Object));
  ClassBuilder address(addrinfo_class);
  address.allocator([](Module& klass) { return Value(make<Addrinfo>(klass)); });
  address.private_method("initialize_copy", [](Addrinfo& self, Addrinfo& original) {
    set_fields(self, original.bytes(), Value::fixnum(original.protocol_family), Value::fixnum(original.socket_type),
               Value::fixnum(original.protocol));
    set_origin(self, original.canonical_name, original.host, original.service);
  });
  address.method("to_sockaddr", [](Addrinfo& self) -> String& { return self.bytes().copy(); });
  address.alias("to_s", "to_sockaddr");
  address.method("afamily", [](Addrinfo& self) { return self.family(); });
  address.method("pfamily", [](Addrinfo& self) { return self.protocol_family; });
  address.method("socktype", [](Addrinfo& self) { return self.socket_type; });
  address.method("protocol", [](Addrinfo& self) { return self.protocol; });
  address.method("canonname", [](Addrinfo& self) { return self.canonical_name.get(); });
  address.method("ip?", [](Addrinfo& self) { return is_ip(self.family()); });
  address.method("ipv4?", [](Addrinfo& self) { return self.family() == AF_INET; });
  address.method("ipv6?", [](Addrinfo& self) { return self.family() == AF_INET6; });
  address.method("unix?", [](Addrinfo& self) { return self.family() == AF_UNIX; });
  address.method("ip_address", [](Addrinfo& self) -> String& { return ip_address_of(self).numeric_host(); });
  address.method("ip_port", [](Addrinfo& self) { return ip_address_of(self).port(); });

  define_primitive("addrinfo_set", set_fields);
  define_primitive("addrinfo_set_origin", set_origin);
  define_primitive("addrinfo_question",
                   [](Addrinfo& self) -> Array& { return Array::of(self.host.get(), self.service.get()); });
  define_primitive("make_addrinfo", make_addrinfo);
  define_primitive("packed_address", packed_address);
  // [family, port, numeric host, the same again]
  define_primitive("describe_ip_address", [](String& packed) -> Array& {
    SocketAddress ip(packed);
    String& host = ip.numeric_host();
    return Array::of(make_ascii_string(ip.storage.ss_family == AF_INET6 ? "AF_INET6" : "AF_INET"),
                     Value::fixnum(ip.port()), host.copy(), host);
  });
}

}  // namespace rvm
