# Class Socket, which mirrors the system calls, and the lookups of hosts and services.
%w[names basic_socket addrinfo options ip_sockets unix_sockets connections].each do |part|
  Primitive.load_embedded("ext/socket/#{part}.rb")
end

class Socket
  class Ifaddr
    attr_reader :name, :ifindex, :flags, :addr, :netmask

    def initialize(name, ifindex, flags, *addresses)
      @name = name
      @ifindex = ifindex
      @flags = flags
      @addr, @netmask, @other = addresses.map { |address| address && Addrinfo.new(address, address.unpack1("S")) }
    end

    def broadaddr = flags.anybits?(IFF_BROADCAST) ? @other : nil
    def dstaddr = flags.anybits?(IFF_POINTOPOINT) ? @other : nil

    def inspect
      states = (0...flags.bit_length).select { |bit| flags[bit] == 1 }
      states = states.map { |bit| RVM::SocketNames.name(1 << bit, "IFF_") || format("%#x", 1 << bit) }
      addresses = { "" => addr, "netmask=" => netmask, "broadcast=" => broadaddr, "dstaddr=" => dstaddr }.compact
      parts = addresses.map { |label, address| label + address.inspect_sockaddr }
      "#<#{[self.class, name, states.join(","), *parts].join(" ")}>"
    end
  end

  class << self
    def pair(family, type = :STREAM, protocol = 0, &block) = Sockets.pair(self, family, type, protocol, &block)
    alias socketpair pair

    def gethostname = Primitive.host_name
    def getifaddrs = Primitive.interface_addresses.map { |row| Ifaddr.new(*row) }
    def ip_address_list = getifaddrs.filter_map(&:addr).select(&:ip?)

    def sockaddr_in(port, host)
      addresses = Primitive.find_addresses(host, port || 0, 0, Primitive.string?(port) ? 0 : SOCK_DGRAM, 0, 0, nil)
      ((addresses.find(&:ipv4?) if host.nil?) || addresses[0]).to_sockaddr
    end
    alias pack_sockaddr_in sockaddr_in

    def sockaddr_un(path)
      room = 108
      path = Primitive.to_str(path)
      if path.bytesize > room
        raise ArgumentError, "too long unix socket path (#{path.bytesize} bytes given but #{room} bytes max)"
      end

      [AF_UNIX, path].pack(path.empty? || path.start_with?("\0") ? "Sa*" : "Sa#{room}")
    end
    alias pack_sockaddr_un sockaddr_un

    def unpack_sockaddr_in(address)
      address = Primitive.make_addrinfo(Primitive.packed_address(address), 0)
      address.ip? ? [address.ip_port, address.ip_address] : raise(ArgumentError, "not an AF_INET/AF_INET6 sockaddr")
    end

    def unpack_sockaddr_un(address)
      address = Addrinfo.new(Names.packed(address))
      address.unix? ? address.unix_path : raise(ArgumentError, "not an AF_UNIX sockaddr")
    end

    def getaddrinfo(host, service, family = nil, type = nil, protocol = nil, flags = nil, reverse_lookup = nil)
      Addrinfo.getaddrinfo(host, service, family, type, protocol, flags).map do |address|
        description = Sockets.describe(address.to_sockaddr, reverse_lookup, do_not_reverse_lookup)
        [*description, address.pfamily, address.socktype, address.protocol]
      end
    end

    def getnameinfo(address, flags = 0)
      return Primitive.find_names(Names.packed(address), flags || 0) unless Primitive.array?(address)
      raise ArgumentError, "array size should be 3 or 4, #{address.size} given" if address.size < 3

      family, port, name, numeric = address
      Addrinfo.getaddrinfo(numeric || name, port, family, :STREAM)[0].getnameinfo(flags)
    end

    def gethostbyname(host)
      Primitive.warn("Socket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.")
      Sockets.host_entry(host) { |address| address.to_sockaddr.unpack1(address.ipv4? ? "x4a4" : "x8a16") }
    end

    def gethostbyaddr(bytes, family = nil)
      Primitive.warn("Socket.gethostbyaddr is deprecated; use Addrinfo#getnameinfo instead.")
      family = Names.family(family || (bytes.bytesize == 16 ? AF_INET6 : AF_INET))
      address = [family, bytes].pack(family == AF_INET6 ? "Sx6a20" : "Sx2a12")
      [Primitive.find_names(address, NI_NAMEREQD)[0], [], family, bytes]
    end

    def getservbyname(name, protocol = "tcp")
      port = Primitive.service_port(name, protocol || "tcp") || Integer(name, exception: false)
      port or raise SocketError, "no such service #{name}/#{protocol}"
    end

    def getservbyport(port, protocol = "tcp")
      raise RangeError, "integer #{port} too big to convert into 'int16_t'" if Primitive.to_long(port) >> 16 != 0

      name = Primitive.service_name(port, protocol || "tcp")
      name or raise SocketError, "no such service for port #{port}/#{protocol}"
    end
  end

  def initialize(family, type = :STREAM, protocol = 0)
    Sockets.create(self, Names.family(family), Names.type(type), protocol || 0)
  end

  def bind(address) = Sockets.bind(self, Names.packed(address), Addrinfo.new(Names.packed(address)).inspect_sockaddr)
  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def ipv6only! = setsockopt(IPPROTO_IPV6, IPV6_V6ONLY, 1)

  def connect(address)
    address = Names.packed(address)
    Sockets.connect(self, address, Addrinfo.new(address).inspect_sockaddr)
  end

  def connect_nonblock(address, exception: true)
    address = Names.packed(address)
    errno = Primitive.socket_connect(self, address)
    if errno == Errno::EINPROGRESS::Errno
      return exception ? raise(IO::EINPROGRESSWaitWritable, "connect(2) would block") : :wait_writable
    end
    return 0 if errno == Errno::EISCONN::Errno && !exception

    Sockets.check(errno, "connect(2) for #{Addrinfo.new(address).inspect_sockaddr}")
  end

  def sysaccept = Sockets.accept(self, true) { |descriptor, peer| [descriptor, Sockets.addrinfo(self, peer)] }
  def accept = accept_socket(true)
  def accept_nonblock(exception: true) = accept_socket(Sockets.without_waiting(exception))
  def recvfrom(size, flags = 0, buffer = nil) = receive_from(size, flags, buffer, true)

  def recvfrom_nonblock(size, flags = 0, buffer = nil, exception: true)
    receive_from(size, flags, buffer, Sockets.without_waiting(exception))
  end

  private

  def accept_socket(waiting)
    Sockets.accept(self, waiting) { |descriptor, peer| [Sockets.adopt(Socket.allocate, descriptor), Sockets.addrinfo(self, peer)] }
  end

  def receive_from(size, flags, buffer, waiting)
    Sockets.receive(self, size, flags, buffer, waiting) { |data, sender| [data, Sockets.addrinfo(self, sender)] }
  end
end
