// Looking up hosts, services and network interfaces.
#include "runtime/ext/socket/addresses.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <unistd.h>

#include <memory>

#include "runtime/core/system/background.h"
#include "runtime/object/module.h"

namespace rvm {

SocketAddress::SocketAddress(String& packed) : length(packed.byte_count()) {
  if (length > sizeof storage) raise_error(classes.ArgumentError, "sockaddr string too big");
  packed.view().copy(reinterpret_cast<char*>(&storage), length);
}

String& SocketAddress::pack() const {
  return String::make({reinterpret_cast<const char*>(&storage), std::min<size_t>(length, sizeof storage)},
                      EncodingId::Binary);
}

namespace {

String& pack(const sockaddr* address, size_t length) {
  return String::make({reinterpret_cast<const char*>(address), length}, EncodingId::Binary);
}

// A String for the C library, or null for nil.
class OptionalName {
 public:
  explicit OptionalName(Value name) : absent_(name.is_nil()), text_(absent_ ? "" : to_string(name).view()) {
    if (text_.find('\0') != std::string::npos) raise_error(classes.ArgumentError, "string contains null byte");
  }
  operator const char*() const { return absent_ ? nullptr : text_.c_str(); }

 private:
  bool absent_;
  std::string text_;
};

void check_lookup(int code, const char* operation) {
  if (code == 0) return;
  if (code == EAI_SYSTEM) raise_errno(errno, operation);
  const Value klass = get_constant(get_constant(*classes.Object, "Socket"_sym).as<Module>(), "ResolutionError"_sym);
  const Value error = make_exception(&klass.as<Module>(), fmt::format("{}: {}", operation, gai_strerror(code)));
  set_ivar(error, "@error_code"_sym, Value::fixnum(code));
  raise_exception(error);
}

struct Lookup {
  Lookup(Value host, Value service) : host(host), service(service) {}
  ~Lookup() {
    if (answers != nullptr) freeaddrinfo(answers);
  }

  void run(int more_flags) {
    addrinfo wanted = hints;
    wanted.ai_flags |= more_flags;
    code = getaddrinfo(host, service, &wanted, &answers);
    system_error = errno;
  }

  OptionalName host;
  OptionalName service;
  addrinfo hints{};
  addrinfo* answers = nullptr;
  int code = 0;
  int system_error = 0;
};

// [address, family, type, protocol, canonical name] for each answer.
Array& find_addresses(Value host, Value service, int family, int type, int protocol, int flags, Value timeout) {
  const auto lookup = std::make_shared<Lookup>(host, service);
  lookup->hints.ai_flags = flags;
  lookup->hints.ai_family = family;
  lookup->hints.ai_socktype = type;
  lookup->hints.ai_protocol = protocol;
  lookup->run(AI_NUMERICHOST);
  const bool needs_resolver = lookup->code == EAI_NONAME && (flags & AI_NUMERICHOST) == 0;
  if (needs_resolver &&
      !run_in_background([lookup] { lookup->run(0); }, timeout.is_nil() ? Timeout() : to_double(timeout))) {
    raise_error(&get_constant(*classes.IO, "TimeoutError"_sym).as<Module>(), "user specified timeout for getaddrinfo");
  }
  errno = lookup->system_error;
  check_lookup(lookup->code, "getaddrinfo(3)");
  Array& answers = Array::make();
  for (const addrinfo* entry = lookup->answers; entry != nullptr; entry = entry->ai_next) {
    const Value name = entry->ai_canonname != nullptr ? make_external_string(entry->ai_canonname) : Value::nil();
    answers.push(Array::of(pack(entry->ai_addr, entry->ai_addrlen), Value::fixnum(entry->ai_family),
                           Value::fixnum(entry->ai_socktype), Value::fixnum(entry->ai_protocol), name));
  }
  return answers;
}

// [host, service]
Array& find_names(String& packed, int flags) {
  struct Names {
    SocketAddress address;
    char host[NI_MAXHOST] = "";
    char service[NI_MAXSERV] = "";
    int code = 0;
  };
  const auto names = std::make_shared<Names>(Names{SocketAddress(packed)});
  const auto look_up = [names, flags] {
    names->code = getnameinfo(names->address.get(), names->address.length, names->host, NI_MAXHOST, names->service,
                              NI_MAXSERV, flags);
  };
  if ((flags & NI_NUMERICHOST) != 0) {
    look_up();
  } else {
    run_in_background(look_up);
  }
  check_lookup(names->code, "getnameinfo");
  return Array::of(make_ascii_string(names->host), make_ascii_string(names->service));
}

Value pack_by_family(const sockaddr* address) {
  if (address == nullptr) return Value::nil();
  switch (address->sa_family) {
    case AF_INET: return pack(address, sizeof(sockaddr_in));
    case AF_INET6: return pack(address, sizeof(sockaddr_in6));
    case AF_PACKET: return pack(address, sizeof(sockaddr_ll));
    default: return pack(address, sizeof address->sa_family);
  }
}

// [name, index, flags, address, netmask, broadcast or destination address] for each.
Array& interface_addresses() {
  ifaddrs* first = nullptr;
  check_call(getifaddrs(&first), "getifaddrs");
  const std::unique_ptr<ifaddrs, decltype(&freeifaddrs)> owner(first, freeifaddrs);
  Array& rows = Array::make();
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    rows.push(Array::of(make_external_string(entry->ifa_name), Value::fixnum(if_nametoindex(entry->ifa_name)),
                        Value::fixnum(entry->ifa_flags), pack_by_family(entry->ifa_addr),
                        pack_by_family(entry->ifa_netmask), pack_by_family(entry->ifa_broadaddr)));
  }
  return rows;
}

String& host_name() {
  char name[NI_MAXHOST] = "";
  check_call(gethostname(name, sizeof name - 1), "gethostname(3)");
  return make_external_string(name);
}

}  // namespace

void define_address_lookup() {
  define_primitive("find_addresses", find_addresses);
  define_primitive("find_names", find_names);
  define_primitive("interface_addresses", interface_addresses);
  define_primitive("host_name", host_name);
  define_primitive("service_port", [](Value name, Value protocol) {
    const servent* entry = getservbyname(OptionalName(name), OptionalName(protocol));
    return entry != nullptr ? Value::fixnum(ntohs(entry->s_port)) : Value::nil();
  });
  define_primitive("service_name", [](int port, Value protocol) {
    const servent* entry = getservbyport(htons(port), OptionalName(protocol));
    return entry != nullptr ? &make_external_string(entry->s_name) : nullptr;
  });
}

}  // namespace rvm
