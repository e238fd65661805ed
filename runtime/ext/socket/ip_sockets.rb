# TCP and UDP sockets.

# rubocop:disable Lint/MissingSuper -- A socket makes its descriptor, where IO#initialize takes one.
class << RVM::Sockets
  # [family, port, host name, numeric address]
  def describe(address, reverse_lookup, numeric_by_default)
    numeric = case reverse_lookup
              when nil then numeric_by_default
              when true, :hostname then false
              when false, :numeric then true
              else raise ArgumentError, "invalid reverse_lookup flag: #{reverse_lookup.inspect}"
              end
    description = Primitive.describe_ip_address(address)
    description[2] = Primitive.find_names(address, 0)[0] unless numeric
    description
  end

  def host_entry(host, &block)
    addresses = Addrinfo.getaddrinfo(host, nil, nil, :STREAM, nil, Socket::AI_CANONNAME)
    family = addresses[0].afamily
    [addresses[0].canonname || host, [], family, *addresses.select { |address| address.afamily == family }.map(&block)]
  end

  def endpoint(host, port) = "#{host.inspect} port #{port}"
end

class IPSocket < BasicSocket
  undef_method :getpeereid

  def self.getaddress(host) = Addrinfo.ip(host).ip_address

  def addr(reverse_lookup = nil) = Sockets.describe(getsockname, reverse_lookup, do_not_reverse_lookup)
  def peeraddr(reverse_lookup = nil) = Sockets.describe(getpeername, reverse_lookup, do_not_reverse_lookup)
  def recvfrom(size, flags = 0, buffer = nil) = receive_from(size, flags, buffer, true)

  def inspect
    return super if Primitive.io_descriptor(self) < 0

    family, port, _, host = addr(:numeric)
    "#{super.chop}, #{family}, #{host}, #{port}>"
  end

  private

  def receive_from(size, flags, buffer, waiting)
    Sockets.receive(self, size, flags, buffer, waiting) do |data, sender|
      [data, sender.empty? ? nil : Sockets.describe(sender, nil, do_not_reverse_lookup)]
    end
  end
end

class TCPSocket < IPSocket
  def self.gethostbyname(host)
    Primitive.warn("TCPSocket.gethostbyname is deprecated; use Addrinfo.getaddrinfo instead.")
    Sockets.host_entry(host, &:ip_address)
  end

  def initialize(host, port, local_host = nil, local_port = nil, connect_timeout: nil, open_timeout: nil, **options)
    timeout = options[:resolv_timeout] || open_timeout
    local = Addrinfo.getaddrinfo(local_host, local_port, nil, :STREAM) if local_host || local_port
    Sockets.first_working(Addrinfo.getaddrinfo(host, port, nil, :STREAM, timeout: timeout)) do |address|
      Sockets.closing_on_error(Sockets.create(self, address.afamily, Socket::SOCK_STREAM)) do
        from = local && (local.find { |candidate| candidate.afamily == address.afamily } || local[0])
        Sockets.bind(self, from.to_sockaddr, Sockets.endpoint(local_host, local_port)) if from
        Sockets.connect(self, address.to_sockaddr, Sockets.endpoint(host, port), connect_timeout || open_timeout)
      end
    end
  end
end

class TCPServer < TCPSocket
  def initialize(host = nil, port)
    addresses = Addrinfo.getaddrinfo(host, port.nil? || port == "" ? 0 : port, nil, :STREAM, nil, Socket::AI_PASSIVE)
    Sockets.first_working(addresses) do |address|
      Sockets.closing_on_error(Sockets.create(self, address.afamily, Socket::SOCK_STREAM)) do
        setsockopt(Socket::SOL_SOCKET, Socket::SO_REUSEADDR, 1)
        Sockets.bind(self, address.to_sockaddr, Sockets.endpoint(host, port))
        listen(Socket::SOMAXCONN)
      end
    end
  end

  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def sysaccept = Sockets.accept(self, true) { |descriptor| descriptor }
  def accept = Sockets.accept_as(TCPSocket, self, true)
  def accept_nonblock(exception: true) = Sockets.accept_as(TCPSocket, self, Sockets.without_waiting(exception))
end

class UDPSocket < IPSocket
  def initialize(family = Socket::AF_INET) = Sockets.create(self, Names.family(family), Socket::SOCK_DGRAM)
  def bind(host, port) = at(host, port) { |address| Sockets.bind(self, address, Sockets.endpoint(host, port)) }
  def connect(host, port) = at(host, port) { |address| Sockets.connect(self, address, Sockets.endpoint(host, port)) }

  def send(data, flags = 0, *destination)
    return super if destination.size < 2

    at(*destination) { |address| super(data, flags, address) }
  end

  def recvfrom_nonblock(size, flags = 0, buffer = nil, exception: true)
    receive_from(size, flags, buffer, Sockets.without_waiting(exception))
  end

  private

  def at(host, port, &block)
    addresses = Primitive.find_addresses(host, port || 0, Sockets.family_of(self), Socket::SOCK_DGRAM, 0, 0, nil)
    return yield addresses[0].to_sockaddr if addresses.size == 1

    Sockets.first_working(addresses.map(&:to_sockaddr), &block)
  end
end
# rubocop:enable Lint/MissingSuper
