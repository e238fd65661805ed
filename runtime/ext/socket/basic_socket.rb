# What every kind of socket can do, and the steps that their classes share.
module RVM
  module Sockets
    CONTROL_BYTES = 4096
    LONGEST_DATAGRAM = 1 << 18

    class << self
      def adopt(socket, descriptor, foreign = false)
        Primitive.socket_attach(socket, descriptor, foreign)
        Primitive.set_ivar(socket, :@__looks_up_names, true) unless BasicSocket.do_not_reverse_lookup
        socket
      end

      def create(socket, family, type, protocol = 0) = adopt(socket, Primitive.socket_create(family, type, protocol))

      def pair(klass, family, type, protocol)
        descriptors = Primitive.socket_pair(SocketNames.family(family), SocketNames.type(type), protocol || 0)
        sockets = descriptors.map { |descriptor| adopt(klass.allocate, descriptor) }
        return sockets unless block_given?

        closing(*sockets) { yield sockets }
      end

      def closing(*sockets)
        yield
      ensure
        sockets.each(&:close)
      end

      # Gives the socket, or with a block what that gives, after which the socket is closed.
      def lend(socket) = block_given? ? closing(socket) { yield socket } : socket

      def closing_on_error(socket)
        yield
        succeeded = socket
      ensure
        socket.close unless succeeded
      end

      # Tries each address until one works.
      def first_working(addresses)
        addresses.each_with_index do |address, index|
          return yield address
        rescue SystemCallError
          raise if index == addresses.size - 1
        end
      end

      def check(errno, detail) = errno == 0 ? 0 : Primitive.raise_errno(errno, detail)
      def bind(socket, address, target) = check(Primitive.socket_bind(socket, address), "bind(2) for #{target}")

      def connect(socket, address, target, timeout = socket.timeout)
        # A UNIX server whose queue is full has no event to wait for.
        Primitive.sleep_for(0.001) while (errno = Primitive.socket_connect(socket, address)) == Errno::EAGAIN::Errno
        if errno == Errno::EINPROGRESS::Errno || errno == Errno::EINTR::Errno
          socket.wait_writable(timeout) or raise IO::TimeoutError, "Connect timed out!"
          errno = Primitive.socket_number(socket, Socket::SO_ERROR)
        end
        check(errno, "connect(2) for #{target}")
      end

      # `waiting` is true, or else whether to :raise or :return when the socket is not ready.
      def without_waiting(exception) = exception ? :raise : :return

      # Yields the descriptor and the peer's address.
      def accept(socket, waiting)
        result = Primitive.socket_accept(socket, waiting)
        Primitive.symbol?(result) ? result : yield(result[0], result[1])
      end

      def accept_as(klass, socket, waiting) = accept(socket, waiting) { |descriptor| adopt(klass.allocate, descriptor) }

      # Yields the data, the sender's address, the flags and the controls. Gives nil at the end of a stream.
      def receive(socket, size, flags, buffer, waiting, control_size = 0)
        flags ||= 0
        waiting = :raise if waiting == true && flags & Socket::MSG_DONTWAIT != 0
        result = Primitive.socket_receive(socket, size, flags, control_size, waiting)
        return result if Primitive.symbol?(result)

        complete(socket, result[0], size) if flags & (Socket::MSG_WAITALL | Socket::MSG_PEEK) == Socket::MSG_WAITALL
        result[0] = buffer.replace(result[0].force_encoding(buffer.encoding)) if buffer
        yield(*result) unless result[0].empty? && size > 0 && type_of(socket) != Socket::SOCK_DGRAM
      end

      def receive_message(socket, size, flags, control_size, scm_rights, waiting)
        receive(socket, size || LONGEST_DATAGRAM, flags, nil, waiting, control_size || CONTROL_BYTES) do |*message|
          data, sender, outcome, controls = message
          controls = controls.map { |control| Socket::AncillaryData.received(family_of(socket), *control, scm_rights) }
          [data, addrinfo(socket, sender), outcome, *controls]
        end
      end

      def plain_controls(controls)
        controls.map do |control|
          level, type, data = Primitive.try_to_ary(control) || [control.level, control.type, control.data]
          level = SocketNames.level(level)
          [level, SocketNames.control(level, type), Primitive.to_str(data)]
        end
      end

      def family_of(socket) = Primitive.socket_number(socket, Socket::SO_DOMAIN)
      def type_of(socket) = Primitive.socket_number(socket, Socket::SO_TYPE)
      def addrinfo(socket, address) = Primitive.make_addrinfo(address, type_of(socket))

      private

      def complete(socket, data, size)
        data << socket.read(size - data.bytesize).to_s if type_of(socket) == Socket::SOCK_STREAM
      end
    end
  end
end

class BasicSocket
  Sockets = RVM::Sockets
  Names = RVM::SocketNames
  private_constant :Sockets, :Names

  class << self
    def for_fd(descriptor) = Sockets.adopt(allocate, descriptor, true)
    def do_not_reverse_lookup = !Primitive.get_ivar(BasicSocket, :@__looks_up_names)

    def do_not_reverse_lookup=(numeric)
      Primitive.set_ivar(BasicSocket, :@__looks_up_names, !numeric)
    end
  end

  def do_not_reverse_lookup = !@__looks_up_names

  def do_not_reverse_lookup=(numeric)
    @__looks_up_names = !numeric
  end

  def getsockname = Primitive.socket_address(self, false)
  def getpeername = Primitive.socket_address(self, true)
  def local_address = Sockets.addrinfo(self, getsockname)
  def remote_address = Sockets.addrinfo(self, getpeername)
  def getpeereid = getsockopt(Socket::SOL_SOCKET, Socket::SO_PEERCRED).unpack("iII").drop(1)

  def connect_address
    address = local_address
    raise SocketError, "unbound Unix socket" if address.unix? && address.unix_path.empty?
    return address unless address.ip?
    raise SocketError, "unbound IP socket" if address.ip_port == 0

    loopback = { "0.0.0.0" => "127.0.0.1", "::" => "::1" }[address.ip_address]
    loopback ? Sockets.addrinfo(self, Socket.sockaddr_in(address.ip_port, loopback)) : address
  end

  def getsockopt(level, name)
    level = Names.level(level)
    name = Names.option(level, name)
    Socket::Option.new(Sockets.family_of(self), level, name, Primitive.socket_get_option(self, level, name))
  end

  def setsockopt(level, name = nil, value = nil)
    return setsockopt(level.level, level.optname, level.data) if name.nil? && Socket::Option === level

    Primitive.socket_set_option(self, level, name, value)
  end

  def shutdown(how = Socket::SHUT_RDWR)
    how = Names.direction(how)
    raise ArgumentError, "'how' should be either :SHUT_RD, :SHUT_WR, :SHUT_RDWR" unless how.between?(0, 2)

    Sockets.check(Primitive.socket_shutdown(self, how), "shutdown(2)")
  end

  def close_read
    Primitive.socket_shutdown(self, Socket::SHUT_RD)
    Primitive.io_writable?(self) ? Primitive.socket_set_access(self, false, true) : close
  end

  def close_write
    Primitive.socket_shutdown(flush, Socket::SHUT_WR)
    Primitive.io_readable?(self) ? Primitive.socket_set_access(self, true, false) : close
  end

  def send(data, flags = 0, destination = nil) = Primitive.socket_send(self, data, flags, destination, nil, true)
  def recv(size, flags = 0, buffer = nil) = Sockets.receive(self, size, flags, buffer, true) { |data| data }

  def recv_nonblock(size, flags = 0, buffer = nil, exception: true)
    Sockets.receive(self, size, flags, buffer, Sockets.without_waiting(exception)) { |data| data }
  end

  def sendmsg(data, flags = 0, destination = nil, *controls)
    Primitive.socket_send(self, data, flags, destination, Sockets.plain_controls(controls), true)
  end

  def sendmsg_nonblock(data, flags = 0, destination = nil, *controls, exception: true)
    controls = Sockets.plain_controls(controls)
    Primitive.socket_send(self, data, flags, destination, controls, Sockets.without_waiting(exception))
  end

  def recvmsg(size = nil, flags = 0, control_size = nil, scm_rights: false)
    Sockets.receive_message(self, size, flags, control_size, scm_rights, true)
  end

  def recvmsg_nonblock(size = nil, flags = 0, control_size = nil, scm_rights: false, exception: true)
    Sockets.receive_message(self, size, flags, control_size, scm_rights, Sockets.without_waiting(exception))
  end
end
