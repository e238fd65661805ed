// Looking up hosts, services and network interfaces.
#include "runtime/ext/socket/addresses.h"

#include <ifaddrs.h>
#include <net/if.h>
#include <netdb.h>
#include <netpacket/packet.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <memory>

#include "runtime/core/concurrency/scheduler.h"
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

// The resolver may take seconds and cannot be interrupted, so it runs on a thread of the system. That thread shares
// this, and may be the last to let go of it.
struct Lookup {
  Lookup(Value host, Value service) : host(host), service(service) {}
  ~Lookup() {
    if (answers != nullptr) freeaddrinfo(answers);
    if (signal >= 0) close(signal);
  }

  void run(int more_flags) {
    addrinfo wanted = hints;
    wanted.ai_flags |= more_flags;
    const int result = getaddrinfo(host, service, &wanted, &answers);
    system_error = errno;
    code = result;
  }

  OptionalName host;
  OptionalName service;
  addrinfo hints{};
  addrinfo* answers = nullptr;
  int system_error = 0;
  std::atomic<int> code = 0;
  int signal = -1;
};

void run_in_background(const std::shared_ptr<Lookup>& lookup, Timeout timeout) {
  lookup->signal = static_cast<int>(check_call(eventfd(0, EFD_CLOEXEC), "eventfd"));
  // The new thread inherits this mask, which leaves signals to the thread that runs Ruby.
  sigset_t all;
  sigset_t previous;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  const auto work = [](void* context) -> void* {
    const std::unique_ptr<std::shared_ptr<Lookup>> shared(static_cast<std::shared_ptr<Lookup>*>(context));
    (*shared)->run(0);
    eventfd_write((*shared)->signal, 1);
    return nullptr;
  };
  auto share = std::make_unique<std::shared_ptr<Lookup>>(lookup);
  pthread_t thread;
  const int error = pthread_create(&thread, nullptr, work, share.get());
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (error != 0) raise_errno(error, "getaddrinfo(3)");
  static_cast<void>(share.release());
  pthread_detach(thread);
  if (wait_for_descriptor(lookup->signal, POLLIN, timeout) != 0) return;
  raise_error(&get_constant(*classes.IO, "TimeoutError"_sym).as<Module>(), "user specified timeout for getaddrinfo");
}

// [address, family, type, protocol, canonical name] for each answer.
Array& find_addresses(Value host, Value service, int family, int type, int protocol, int flags, Value timeout) {
  const auto lookup = std::make_shared<Lookup>(host, service);
  lookup->hints.ai_flags = flags;
  lookup->hints.ai_family = family;
  lookup->hints.ai_socktype = type;
  lookup->hints.ai_protocol = protocol;
  lookup->run(AI_NUMERICHOST);
  if (lookup->code == EAI_NONAME && (flags & AI_NUMERICHOST) == 0) {
    run_in_background(lookup, timeout.is_nil() ? Timeout() : to_double(timeout));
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
  SocketAddress address(packed);
  char host[NI_MAXHOST];
  char service[NI_MAXSERV];
  check_lookup(getnameinfo(address.get(), address.length, host, sizeof host, service, sizeof service, flags),
               "getnameinfo");
  return Array::of(make_ascii_string(host), make_ascii_string(service));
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
