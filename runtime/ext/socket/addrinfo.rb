# A socket address, with the kind of socket that it is meant for.
class Addrinfo
  Sockets = RVM::Sockets
  Names = RVM::SocketNames
  private_constant :Sockets, :Names

  class << self
    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, timeout: nil)
      answers = Primitive.find_addresses(Names.host(host), Names.service(service), Names.family(family),
                                         Names.type(type), protocol || 0, flags || 0, Primitive.to_interval(timeout))
      answers.map { |*fields, canonical| new(*fields).__send__(:found_as, host, service, canonical) }
    end

    def foreach(*arguments, **options, &block) = getaddrinfo(*arguments, **options).each(&block)
    def tcp(host, port) = getaddrinfo(host, port, nil, :STREAM, Socket::IPPROTO_TCP)[0]
    def udp(host, port) = getaddrinfo(host, port, nil, :DGRAM, Socket::IPPROTO_UDP)[0]
    def unix(path, type = :STREAM) = new(Socket.sockaddr_un(path), :UNIX, type)

    def ip(host)
      found = getaddrinfo(host, nil)[0]
      new(found.to_sockaddr, found.pfamily).__send__(:found_as, host, nil, nil)
    end
  end

  attr_reader :pfamily, :socktype, :protocol, :canonname

  def initialize(address, family = nil, type = nil, protocol = nil)
    @sockaddr = Primitive.array?(address) ? pack(*address) : Primitive.to_str(address).b
    @pfamily = Names.family(family)
    @pfamily = afamily if @pfamily == 0 && Primitive.array?(address) && ip?
    @socktype = Names.type(type)
    @protocol = Primitive.to_long(protocol || 0)
  end

  def to_sockaddr = @sockaddr.dup
  alias to_s to_sockaddr
  def afamily = @sockaddr.unpack1("S") || Socket::AF_UNSPEC
  def ipv4? = afamily == Socket::AF_INET
  def ipv6? = afamily == Socket::AF_INET6
  def ip? = ipv4? || ipv6?
  def unix? = afamily == Socket::AF_UNIX
  def ip_address = ip_unpack[0]
  def ip_port = ip_unpack[1]
  def getnameinfo(flags = 0) = Primitive.find_names(@sockaddr, flags || 0)

  def ip_unpack
    raise SocketError, "need IPv4 or IPv6 address" unless ip?

    host, port = getnameinfo(Socket::NI_NUMERICHOST | Socket::NI_NUMERICSERV)
    [host, port.to_i]
  end

  def unix_path
    raise SocketError, "need AF_UNIX address" unless unix?

    path = @sockaddr.byteslice(2..)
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
    define_method(:"ipv6_mc_#{name}?") { ipv6_multicast? && @sockaddr.getbyte(9) & 0xF == scope }
  end

  def ipv6_to_ipv4
    return unless ipv6_v4mapped? || ipv6_v4compat?

    Addrinfo.new([Socket::AF_INET, @sockaddr.byteslice(20, 4)].pack("Sx2a12"), Socket::PF_INET, socktype, protocol)
  end

  def inspect_sockaddr
    return "empty-sockaddr" if @sockaddr.empty?
    return inspect_unix_path if unix?
    return "#{Names.name(afamily, "AF_") || "unknown"} address format unknown" unless ip?

    host, port = ip_unpack
    return host if port == 0

    ipv6? ? "[#{host}]:#{port}" : "#{host}:#{port}"
  end

  def inspect
    other_family = "PF_#{Names.name(pfamily, "PF_")}" if pfamily != 0 && pfamily != afamily
    words = [inspect_sockaddr, other_family, *inspect_kind, canonname, @asked && "(#{@asked})"]
    "#<#{self.class}: #{words.compact.join(" ")}>"
  end

  def marshal_dump
    place = unix? ? unix_path : ip_unpack.map(&:to_s)
    names = { "PF_" => pfamily, "SOCK_" => socktype, "IPPROTO_" => protocol }.map do |prefix, number|
      number == 0 && prefix != "PF_" ? 0 : prefix + Names.name(number, prefix)
    end
    ["AF_#{Names.name(afamily, "AF_")}", place, *names, canonname, @asked]
  end

  def marshal_load(fields)
    family, place, pfamily, type, protocol, @canonname, @asked = fields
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

  # Remembers the question, where the address does not show it.
  def found_as(host, service, canonical)
    @canonname = canonical&.freeze
    host = nil if !Primitive.string?(host) || host == ip_address
    service = nil if service.to_s == ip_port.to_s
    @asked = "#{host}#{":#{service}" if service}" if host || service
    self
  end

  def ipv4_in?(prefix, bits) = ipv4? && @sockaddr.unpack1("x4N") >> (32 - bits) == prefix
  def ipv6_in?(prefix, bits) = ipv6? && @sockaddr.unpack1("x8H32").hex >> (128 - bits) == prefix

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
      Sockets.connect(socket, @sockaddr, inspect_sockaddr, timeout)
    end
    Sockets.lend(client, &block)
  end
end
