# Socket constants given by name, and host names and ports as the resolver wants them.
class SocketError < StandardError; end

class Socket
  Constants.constants.each { |name| const_set(name, Constants.const_get(name)) }

  class ResolutionError < SocketError
    attr_reader :error_code
  end
end

module RVM
  module SocketNames
    SPECIAL_HOSTS = { "" => "0.0.0.0", "<any>" => "0.0.0.0", "<broadcast>" => "255.255.255.255" }.freeze
    OPTION_PREFIXES = { Socket::IPPROTO_IP => "IP_", Socket::IPPROTO_IPV6 => "IPV6_", Socket::IPPROTO_TCP => "TCP_",
                        Socket::IPPROTO_UDP => "UDP_" }.freeze

    class << self
      def family(given) = number(given || 0, %w[AF_ PF_], "socket domain")
      def type(given) = number(given || 0, %w[SOCK_], "socket type")
      def protocol(given) = number(given || 0, %w[IPPROTO_], "protocol")
      def direction(given) = number(given, %w[SHUT_], "how argument")
      def level(given) = number(given, %w[SOL_ IPPROTO_], "protocol level")
      def option(level, given) = number(given, [prefix(level, "SO_")], "socket level option name")
      def control(level, given) = number(given, [prefix(level, "SCM_")], "control message")
      def prefix(level, of_socket) = level == Socket::SOL_SOCKET ? of_socket : OPTION_PREFIXES.fetch(level, "?")

      # The name of a number, without its prefix, or nil.
      def name(number, prefix)
        found = Socket::Constants.constants.find { |each| each.start_with?(prefix) && Socket.const_get(each) == number }
        found&.name&.delete_prefix(prefix)
      end

      def level_name(level) = level == Socket::SOL_SOCKET ? "SOCKET" : name(level, "IPPROTO_")

      def host(given)
        return [given].pack("N").bytes.join(".") if Primitive.integer?(given)

        text = given && Primitive.to_str(given)
        SPECIAL_HOSTS.fetch(text, text)
      end

      def service(given) = Primitive.integer?(given) ? given.to_s : given && Primitive.to_str(given)
      def packed(address) = Addrinfo === address ? address.to_sockaddr : Primitive.to_str(address)

      private

      def number(given, prefixes, role)
        text = Primitive.symbol?(given) ? given.name : Primitive.try_to_str(given)
        return Primitive.to_long(given) unless text

        candidates = text.start_with?(*prefixes) ? [text] : prefixes.map { |prefix| prefix + text }
        found = candidates.map(&:to_sym) & Socket::Constants.constants
        found.empty? ? raise(SocketError, "unknown #{role}: #{text}") : Socket.const_get(found[0])
      end
    end
  end
end
