# Whole clients and servers in one call.
class Socket
  class UDPSource
    attr_reader :remote_address, :local_address

    def initialize(remote_address, local_address, &reply)
      @remote_address = remote_address
      @local_address = local_address
      @reply = reply
    end

    def reply(message) = @reply.call(message)
    def inspect = "#<#{self.class}: #{remote_address.inspect_sockaddr} to #{local_address.inspect_sockaddr}>"
  end

  class << self
    def tcp(host, port, local_host = nil, local_port = nil, connect_timeout: nil, open_timeout: nil, **options, &block)
      addresses = Addrinfo.getaddrinfo(host, port, nil, :STREAM, timeout: options[:resolv_timeout] || open_timeout)
      timeout = connect_timeout || open_timeout
      client = Sockets.first_working(addresses) do |address|
        next address.connect(timeout: timeout) unless local_host || local_port

        address.connect_from(local_host, local_port || 0, timeout: timeout)
      end
      Sockets.lend(client, &block)
    end

    def unix(path, &block) = Addrinfo.unix(path).connect(&block)
    def tcp_server_sockets(host = nil, port, &block) = server_sockets(host, port, :STREAM, :listen, &block)
    def udp_server_sockets(host = nil, port, &block) = server_sockets(host, port, :DGRAM, :bind, &block)

    def unix_server_socket(path)
      is_file = !path.start_with?("\0")
      File.unlink(path) if is_file && File.socket?(path) && File.owned?(path)
      server = Addrinfo.unix(path).listen
      return server unless block_given?

      begin
        yield server
      ensure
        server.close
        File.unlink(path) if is_file
      end
    end

    def accept_loop(*servers)
      servers = servers.flatten
      raise ArgumentError, "no sockets" if servers.empty?

      each_ready(servers) do |server|
        connection = server.accept_nonblock(exception: false)
        yield(*connection) unless connection == :wait_readable
      end
    end

    def udp_server_recv(sockets)
      sockets.each do |socket|
        message, sender = socket.recvmsg_nonblock(exception: false)
        next if message == :wait_readable

        yield message, UDPSource.new(sender, socket.local_address) { |reply| socket.send(reply, 0, sender) }
      end
    end

    def udp_server_loop_on(sockets, &block) = each_ready(sockets) { |socket| udp_server_recv([socket], &block) }
    def tcp_server_loop(host = nil, port, &block) = tcp_server_sockets(host, port) { |all| accept_loop(all, &block) }
    def unix_server_loop(path, &block) = unix_server_socket(path) { |server| accept_loop(server, &block) }

    def udp_server_loop(host = nil, port, &block)
      udp_server_sockets(host, port) { |sockets| udp_server_loop_on(sockets, &block) }
    end

    private

    def each_ready(sockets, &block)
      IO.select(sockets)[0].each(&block) while true
    end

    def server_sockets(host, port, type, step)
      sockets = open_all(Addrinfo.getaddrinfo(host, port, nil, type, nil, AI_PASSIVE).uniq(&:to_sockaddr), step)
      block_given? ? Sockets.closing(*sockets) { yield sockets } : sockets
    end

    # All get the same port, also when the system chooses it. An address that this machine lacks is passed over.
    def open_all(addresses, step)
      sockets = []
      addresses.each do |address|
        address = address.family_addrinfo(address.ip_address, sockets[0].local_address.ip_port) if sockets[0]
        sockets << address.public_send(step)
      rescue Errno::EAFNOSUPPORT, Errno::EADDRNOTAVAIL
        raise if sockets.empty? && address.equal?(addresses.last)
      end
      sockets
    rescue SystemCallError
      sockets.each(&:close)
      raise
    end
  end
end
