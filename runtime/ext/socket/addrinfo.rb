# A socket address, with the kind of socket that it is meant for.
class Addrinfo
  Sockets = RVM::Sockets
  Names = RVM::SocketNames
  private_constant :Sockets, :Names

  class << self
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      Primitive.find_addresses(host, service, family, type, protocol, flags, timeout)
    end

    def foreach(*arguments, **options, &block) = getaddrinfo(*arguments, **options).each(&block)
    def tcp(host, port) = getaddrinfo(host, port, nil, Socket::SOCK_STREAM, Socket::IPPROTO_TCP)[0]
    def udp(host, port) = getaddrinfo(host, port, nil, Socket::SOCK_DGRAM, Socket::IPPROTO_UDP)[0]
    def unix(path, type = :STREAM) = new(Socket.sockaddr_un(path), :UNIX, type)

    def ip(host)
      found = getaddrinfo(host, nil)[0]
      Primitive.addrinfo_set(found, found.to_sockaddr, found.pfamily, 0, 0)
      found
    end
  end

  def initialize(address, family = nil, type = nil, protocol = nil)
    Primitive.addrinfo_set(self, Primitive.array?(address) ? pack(*address) : address, family, type, protocol)
    Primitive.addrinfo_set(self, to_sockaddr, afamily, type, protocol) if pfamily == 0 && Primitive.array?(address) && ip?
  end

  def ip_unpack = [ip_address, ip_port]
  def getnameinfo(flags = 0) = Primitive.find_names(to_sockaddr, flags || 0)

  def unix_path
    raise SocketError, "need AF_UNIX address" unless unix?

    path = to_sockaddr.byteslice(2..)
    (path.start_with?("\0") ? path : path.unpack1("Z*")).force_encoding(Encoding.default_external)
  end

  def ipv4_private? = ipv4_in?(10, 8) || ipv4_in?(0xAC1, 12) || ipv4_in?(0xC0A8, 16)
  def ipv4_loopback? = ipv4_in?(127, 8)
  def ipv4_multicast? = ipv4_in?(0xE, 4)
  def ipv6_unspecified? = ipv6_in?(0, 128)
  def ipv6_loopback? = ipv6_in?(1, 128)
  def ipv6_multicast? = ipv6_in?(0xFF, 8)
  def ipv6_linklocal? = ipv6_in?(0xFE80 >> 6, 10)
  def ipv6_sitelocal? = ipv6_in?(0xFEC0 >> 6, 10)
  def ipv6_unique_local? = ipv6_in?(0xFC >> 1, 7)
  def ipv6_v4mapped? = ipv6_in?(0xFFFF, 96)
  def ipv6_v4compat? = ipv6_in?(0, 96) && !ipv6_in?(0, 127)

  { nodelocal: 1, linklocal: 2, sitelocal: 5, orglocal: 8, global: 14 }.each do |name, scope|
    define_method(:"ipv6_mc_#{name}?") { ipv6_multicast? && to_sockaddr.getbyte(9) & 0xF == scope }
  end

  def ipv6_to_ipv4
    return unless ipv6_v4mapped? || ipv6_v4compat?

    Addrinfo.new([Socket::AF_INET, to_sockaddr.byteslice(20, 4)].pack("Sx2a12"), Socket::PF_INET, socktype, protocol)
  end

  def inspect_sockaddr
    return "empty-sockaddr" if to_sockaddr.empty?
    return inspect_unix_path if unix?
    return "#{Names.name(afamily, "AF_") || "unknown"} address format unknown" unless ip?

    host, port = ip_unpack
    return host if port == 0

    ipv6? ? "[#{host}]:#{port}" : "#{host}:#{port}"
  end

  def inspect
    other_family = "PF_#{Names.name(pfamily, "PF_")}" if pfamily != 0 && pfamily != afamily
    words = [inspect_sockaddr, other_family, *inspect_kind, canonname, question && "(#{question})"]
    "#<#{self.class}: #{words.compact.join(" ")}>"
  end

  def marshal_dump
    place = unix? ? unix_path : ip_unpack.map(&:to_s)
    names = { "PF_" => pfamily, "SOCK_" => socktype, "IPPROTO_" => protocol }.map do |prefix, number|
      number == 0 && prefix != "PF_" ? 0 : prefix + Names.name(number, prefix)
    end
    ["AF_#{Names.name(afamily, "AF_")}", place, *names, canonname, question]
  end

  def marshal_load(fields)
    family, place, pfamily, type, protocol, canonical_name, asked = fields
    Primitive.addrinfo_set_origin(self, canonical_name, asked, nil)
    address = Primitive.array?(place) ? [family, place[1], nil, place[0]] : [family, place]
    initialize(address, pfamily, type, Names.protocol(protocol))
  end

  def family_addrinfo(*arguments)
    raise ArgumentError, "no address specified" if arguments.empty?
    return arguments[0] if Addrinfo === arguments[0]

    unix? ? Addrinfo.unix(*arguments, socktype) : Addrinfo.getaddrinfo(*arguments, pfamily, socktype, protocol)[0]
  end

  def connect(timeout: nil, &block) = connect_from_address(nil, timeout, &block)
  def connect_from(*local, timeout: nil, &block) = connect_from_address(family_addrinfo(*local), timeout, &block)
  def connect_to(*remote, timeout: nil, &block) = family_addrinfo(*remote).connect_from(self, timeout: timeout, &block)
  def bind(&block) = Sockets.lend(open_socket { |socket| bind_reusing(socket) }, &block)

  def listen(backlog = Socket::SOMAXCONN, &block)
    server = open_socket do |socket|
      bind_reusing(socket)
      socket.listen(backlog)
    end
    Sockets.lend(server, &block)
  end

  private

  def pack(family, port_or_path, _name = nil, host = nil)
    return Socket.sockaddr_un(port_or_path) if Names.family(family) == Socket::AF_UNIX

    Addrinfo.getaddrinfo(Primitive.to_str(host), port_or_path, family, :DGRAM)[0].to_sockaddr
  end

  # What was looked up, where the address does not show it.
  def question
    host, service = Primitive.addrinfo_question(self)
    host = nil if ip? && host == ip_address
    service = nil if ip? && service == ip_port.to_s
    "#{host}#{":#{service}" if service}" if host || service
  end

  def ipv4_in?(prefix, bits) = ipv4? && to_sockaddr.unpack1("x4N") >> (32 - bits) == prefix
  def ipv6_in?(prefix, bits) = ipv6? && to_sockaddr.unpack1("x8H32").hex >> (128 - bits) == prefix

  def inspect_unix_path
    return "empty-path-AF_UNIX-sockaddr" if unix_path.empty?

    unix_path.start_with?("/") ? unix_path : "UNIX #{unix_path}"
  end

  def inspect_kind
    return "TCP" if ip? && socktype == Socket::SOCK_STREAM && [0, Socket::IPPROTO_TCP].include?(protocol)
    return "UDP" if ip? && socktype == Socket::SOCK_DGRAM && [0, Socket::IPPROTO_UDP].include?(protocol)

    [("SOCK_#{Names.name(socktype, "SOCK_")}" if socktype != 0), (Names.name(protocol, "IPPROTO_") if protocol != 0)]
  end

  def open_socket
    socket = Socket.new(pfamily, socktype, protocol)
    Sockets.closing_on_error(socket) do
      socket.ipv6only! if ipv6?
      yield socket
    end
  end

  def bind_reusing(socket)
    socket.setsockopt(Socket::SOL_SOCKET, Socket::SO_REUSEADDR, 1)
    socket.bind(self)
  end

  def connect_from_address(local, timeout, &block)
    client = open_socket do |socket|
      socket.bind(local) if local
      Sockets.connect(socket, to_sockaddr, inspect_sockaddr, timeout)
    end
    Sockets.lend(client, &block)
  end
end
