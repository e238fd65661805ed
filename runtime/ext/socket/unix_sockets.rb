# UNIX domain sockets.

# rubocop:disable Lint/MissingSuper -- A socket makes its descriptor, where IO#initialize takes one.
class UNIXSocket < BasicSocket
  class << self
    def pair(type = :STREAM, protocol = 0, &block) = Sockets.pair(self, Socket::AF_UNIX, type, protocol, &block)
    alias socketpair pair
  end

  def initialize(path) = open_at(path) { |address, name| Sockets.connect(self, address, name) }
  def path = Socket.unpack_sockaddr_un(getsockname)
  def addr = describe(getsockname)
  def peeraddr = describe(getpeername)

  def recvfrom(size, flags = 0, buffer = nil)
    Sockets.receive(self, size, flags, buffer, true) { |data, sender| [data, describe(sender)] }
  end

  def send_io(io)
    descriptor = io.respond_to?(:fileno) ? io.fileno : Primitive.to_long(io)
    sendmsg("\0", 0, nil, [Socket::SOL_SOCKET, Socket::SCM_RIGHTS, [descriptor].pack("i")])
    nil
  end

  def recv_io(klass = IO, mode = nil)
    _, type, bytes = Sockets.receive(self, 1, 0, nil, true, Sockets::CONTROL_BYTES) { |*, controls| controls[0] }
    raise SocketError, "file descriptor was not passed" unless type == Socket::SCM_RIGHTS

    klass ? klass.for_fd(bytes.unpack1("i"), *mode) : bytes.unpack1("i")
  end

  private

  def describe(address) = ["AF_UNIX", address.empty? ? "" : Socket.unpack_sockaddr_un(address)]

  def open_at(path)
    path = Primitive.to_path(path) unless Primitive.string?(path) && path.start_with?("\0")
    address = Socket.sockaddr_un(path)
    Sockets.closing_on_error(Sockets.create(self, Socket::AF_UNIX, Socket::SOCK_STREAM)) { yield address, path }
  end
end

class UNIXServer < UNIXSocket
  def initialize(path)
    open_at(path) do |address, name|
      Sockets.bind(self, address, name)
      listen(Socket::SOMAXCONN)
    end
  end

  def listen(backlog) = Primitive.socket_listen(self, backlog)
  def sysaccept = Sockets.accept(self, true) { |descriptor| descriptor }
  def accept = Sockets.accept_as(UNIXSocket, self, true)
  def accept_nonblock(exception: true) = Sockets.accept_as(UNIXSocket, self, Sockets.without_waiting(exception))
end
# rubocop:enable Lint/MissingSuper
