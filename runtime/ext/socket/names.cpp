#include "runtime/ext/socket/names.h"

#include <fcntl.h>
#include <net/if.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <netinet/udp.h>

#include <unordered_map>

#include "runtime/core/io/named_constants.h"
#include "runtime/interp/constants.h"
#include "runtime/object/module.h"

namespace rvm {
namespace {

constexpr NamedConstant kConstants[] = {
#include "runtime/ext/socket/constants.def"
};

std::optional<int> find_number(std::string_view name) {
  static const auto& numbers = *[] {
    auto* table = new std::unordered_map<std::string_view, int>;
    for (const NamedConstant& constant : kConstants) table->emplace(constant.name, constant.number);
    return table;
  }();
  const auto found = numbers.find(name);
  return found != numbers.end() ? std::optional(found->second) : std::nullopt;
}

int to_number(Value given, std::initializer_list<std::string_view> prefixes, const char* role) {
  String* text = given.is_heap() ? try_to_string(given) : nullptr;
  if (text == nullptr && !given.is_symbol()) return to_int32(given);
  const std::string name(text != nullptr ? text->view() : name_of(given.as_symbol()));
  for (const std::string_view prefix : prefixes) {
    if (const auto number = find_number(name.starts_with(prefix) ? name : std::string(prefix) + name)) return *number;
  }
  raise_error(&native::expect<Module>(get_constant(*classes.Object, "SocketError"_sym)), "unknown {}: {}", role, name);
}

std::string_view prefix_at(int level, std::string_view of_socket) {
  switch (level) {
    case SOL_SOCKET: return of_socket;
    case IPPROTO_IP: return "IP_";
    case IPPROTO_IPV6: return "IPV6_";
    case IPPROTO_TCP: return "TCP_";
    case IPPROTO_UDP: return "UDP_";
    default: return "?";
  }
}

// Without its prefix.
std::optional<std::string_view> name_of_number(long number, String& prefix) {
  for (const NamedConstant& constant : kConstants) {
    const std::string_view name = constant.name;
    if (name.find("_PMTUDISC_") != std::string_view::npos) continue;  // The values of an option, not options.
    if (constant.number == number && name.starts_with(prefix.view())) return name.substr(prefix.byte_count());
  }
  return std::nullopt;
}

}  // namespace

int to_family(Value given) { return given.is_nil() ? 0 : to_number(given, {"AF_", "PF_"}, "socket domain"); }
int to_socket_type(Value given) { return given.is_nil() ? 0 : to_number(given, {"SOCK_"}, "socket type"); }
int to_protocol(Value given) { return given.is_nil() ? 0 : to_number(given, {"IPPROTO_"}, "protocol"); }
int to_level(Value given) { return to_number(given, {"SOL_", "IPPROTO_"}, "protocol level"); }
int to_option(int level, Value given) {
  return to_number(given, {prefix_at(level, "SO_")}, "socket level option name");
}

void define_socket_names(Module& socket) {
  for (ClassBuilder owner : {ClassBuilder(socket), ClassBuilder(define_module(socket, "Constants"))}) {
    define_constants(owner, kConstants);
  }
  ClassBuilder names(define_module(get_constant(*classes.Object, "RVM"_sym).as<Module>(), "SocketNames"));
  names.singleton_function("family", to_family);
  names.singleton_function("type", to_socket_type);
  names.singleton_function("protocol", to_protocol);
  names.singleton_function("level", to_level);
  names.singleton_function("option", to_option);
  names.singleton_function("direction", [](Value given) { return to_number(given, {"SHUT_"}, "how argument"); });
  names.singleton_function("control", [](int level, Value given) {
    return to_number(given, {prefix_at(level, "SCM_")}, "control message");
  });
  names.singleton_function("prefix", [](int level, String& of_socket) { return prefix_at(level, of_socket.view()); });
  names.singleton_function("name", name_of_number);
}

}  // namespace rvm
