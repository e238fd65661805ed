// Looking up hosts, services and network interfaces.
#include "runtime/ext/socket/addresses.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <unistd.h>

#include <memory>

#include "runtime/core/io/background.h"
#include "runtime/ext/socket/names.h"
#include "runtime/interp/constants.h"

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

// These two give a String of the caller's own, or nil.
Value host_text(Value given) {
  if (given.is_nil()) return given;
  if (given.is_integer()) {
    const auto number = static_cast<uint32_t>(to_long(given));
    return String::make(
        fmt::format("{}.{}.{}.{}", number >> 24, number >> 16 & 0xFF, number >> 8 & 0xFF, number & 0xFF));
  }
  String& name = to_string(given);
  if (name.empty() || name.view() == "<any>") return String::make("0.0.0.0");
  return name.view() == "<broadcast>" ? String::make("255.255.255.255") : name.copy();
}

Value service_text(Value given) {
  if (given.is_nil()) return given;
  return given.is_integer() ? stringify(given) : to_string(given).copy();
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

void add_answers(Array& list, const Lookup& lookup, Value host, Value service) {
  for (const addrinfo* entry = lookup.answers; entry != nullptr; entry = entry->ai_next) {
    Addrinfo& address = make_addrinfo(pack(entry->ai_addr, entry->ai_addrlen), entry->ai_socktype);
    address.protocol = entry->ai_protocol;
    address.host.set(address, host);
    address.service.set(address, service);
    if (entry->ai_canonname != nullptr) {
      address.canonical_name.set(address, make_external_string(entry->ai_canonname));
      freeze(address.canonical_name);
    }
    list.push(address);
  }
}

// The fiber scheduler gives numeric hosts.
Array& resolve_through_scheduler(Value host, Value service, const addrinfo& hints) {
  Array& answers = Array::make();
  const Value found = call(current_fiber_scheduler(), "address_resolve"_sym, host);
  Array& hosts = found.is_nil() ? Array::make() : to_array(found);
  for (long index = 0; index < hosts.size(); ++index) {
    Lookup lookup(hosts[index], service);
    lookup.hints = hints;
    lookup.run(AI_NUMERICHOST);
    add_answers(answers, lookup, host, service);
  }
  if (answers.empty()) check_lookup(EAI_NONAME, "getaddrinfo");
  return answers;
}

int number_or_zero(Value given) { return given.is_nil() ? 0 : to_int32(given); }

// An Addrinfo for each answer.
Array& find_addresses(Value given_host, Value given_service, Value family, Value type, Value protocol, Value flags,
                      Value timeout) {
  const Value host = host_text(given_host);
  const Value service = service_text(given_service);
  const auto lookup = std::make_shared<Lookup>(host, service);
  lookup->hints.ai_family = to_family(family);
  lookup->hints.ai_socktype = to_socket_type(type);
  lookup->hints.ai_protocol = number_or_zero(protocol);
  lookup->hints.ai_flags = number_or_zero(flags);
  const Timeout limit = to_interval(timeout);
  lookup->run(AI_NUMERICHOST);
  if (lookup->code == EAI_NONAME && !host.is_nil() && (lookup->hints.ai_flags & AI_NUMERICHOST) == 0) {
    if (scheduler_has_hook("address_resolve"_sym)) return resolve_through_scheduler(host, service, lookup->hints);
    if (!run_in_background([lookup] { lookup->run(0); }, limit)) {
      raise_error(&get_constant(*classes.IO, "TimeoutError"_sym).as<Module>(),
                  "user specified timeout for getaddrinfo");
    }
  }
  errno = lookup->system_error;
  check_lookup(lookup->code, "getaddrinfo(3)");
  Array& answers = Array::make();
  add_answers(answers, *lookup, host, service);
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

void check_lookup(int code, const char* operation) {
  if (code == 0) return;
  if (code == EAI_SYSTEM) raise_errno(errno, operation);
  const Value klass = get_constant(get_constant(*classes.Object, "Socket"_sym).as<Module>(), "ResolutionError"_sym);
  const Value error = make_exception(&klass.as<Module>(), fmt::format("{}: {}", operation, gai_strerror(code)));
  set_ivar(error, "@error_code"_sym, Value::fixnum(code));
  raise_exception(error);
}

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
