# Sockets, on the loopback interface and on pairs made here.
require "socket"

test "a TCP server and its client talk while each waits in its own thread" do
  server = TCPServer.new("127.0.0.1", 0)
  family, port, _, host = server.addr
  assert_equal %w[AF_INET 127.0.0.1], [family, host]
  assert_equal :wait_readable, server.accept_nonblock(exception: false)
  assert_raises(IO::EAGAINWaitReadable) { server.accept_nonblock }
  echo = Thread.new { server.accept.then { |peer| peer.write(peer.read.upcase).tap { peer.close } } }
  TCPSocket.open("127.0.0.1", port) do |client|
    client.setsockopt(:TCP, :NODELAY, true)
    assert client.getsockopt(:TCP, :NODELAY).bool
    assert_equal port, client.remote_address.ip_port
    client.write("ab" * 200_000)
    client.close_write
    assert_raises(IOError) { client.write("c") }
    assert_equal "AB" * 200_000, client.read
    assert_nil client.recv(1)
  end
  assert_equal 400_000, echo.value
  server.close
end

test "a port that is taken, or that nobody listens on, is named in the error" do
  holder = Socket.new(:INET, :STREAM)
  holder.bind(Addrinfo.tcp("127.0.0.1", 0))
  port = holder.local_address.ip_port
  assert_raises(Errno::ECONNREFUSED, /connect\(2\) for "127.0.0.1" port #{port}/) { TCPSocket.new("127.0.0.1", port) }
  assert_raises(Errno::EADDRINUSE, /bind\(2\) for "127.0.0.1" port #{port}/) { TCPServer.new("127.0.0.1", port) }
  holder.close
end

test "Socket's one-call servers and clients" do
  Socket.tcp_server_sockets("127.0.0.1", 0) do |(server)|
    Socket.tcp("127.0.0.1", server.connect_address.ip_port, connect_timeout: 5) do |client|
      peer, address = server.accept
      assert_equal client.local_address.to_sockaddr, address.to_sockaddr
      assert_equal :wait_readable, peer.recv_nonblock(1, exception: false)
      client.send("hello", 0)
      assert_equal %w[he hello], [peer.recv(2, Socket::MSG_PEEK), peer.recv(5, Socket::MSG_WAITALL)]
      peer.timeout = 0.01
      assert_raises(IO::TimeoutError) { peer.recv(1) }
      peer.close
    end
  end
end

test "UDP keeps the bounds of messages and says who sent them" do
  receiver, sender = Array.new(2) { UDPSocket.new.tap { |socket| socket.bind("127.0.0.1", 0) } }
  ["one", ""].each { |message| sender.send(message, 0, "127.0.0.1", receiver.addr[1]) }
  assert_equal ["one", sender.addr], receiver.recvfrom(16)
  assert_equal "", receiver.recv(16)
  assert_equal :wait_readable, receiver.recvfrom_nonblock(16, exception: false)
  [receiver, sender].each(&:close)
end

test "UNIX sockets carry data and descriptors" do
  left, right = UNIXSocket.pair
  IO.pipe do |reader, writer|
    left.send_io(writer)
    right.recv_io.tap { |passed| passed.puts("through") }.close
    assert_equal "through\n", reader.gets
    left.sendmsg("x", 0, nil, Socket::AncillaryData.unix_rights(reader))
    data, _, _, control = right.recvmsg(scm_rights: true)
    assert_equal ["x", reader.stat.ino], [data, control.unix_rights[0].stat.ino]
  end
  assert_equal [Process.euid, Process.egid], left.getpeereid
  [left, right].each(&:close)

  UNIXServer.open("\0rvm-test-#{Process.pid}-#{rand(1 << 30)}") do |server|
    UNIXSocket.open(server.path) { |client| client << "hi" }
    assert_equal "hi", server.accept.read
  end
  assert_raises(ArgumentError, /too long unix socket path/) { UNIXSocket.new("a" * 200) }
end

test "addresses and options as values" do
  address = Addrinfo.tcp("127.0.0.1", 8080)
  assert_equal "#<Addrinfo: 127.0.0.1:8080 TCP>", address.inspect
  assert_equal address.inspect, Marshal.load(Marshal.dump(address)).inspect
  assert_equal [true, false], [address.ipv4_loopback?, address.ipv4_private?]
  assert_equal [8080, "127.0.0.1"], Socket.unpack_sockaddr_in(Socket.sockaddr_in(8080, "127.0.0.1"))
  assert_equal "#<Addrinfo: [::1]:53 UDP>", Addrinfo.udp("::1", 53).inspect
  assert_equal "127.0.0.1", Addrinfo.ip("::ffff:127.0.0.1").ipv6_to_ipv4.ip_address
  assert_equal "#<Addrinfo: /a/b SOCK_STREAM>", Addrinfo.unix("/a/b").inspect
  assert_equal "#<Socket::Option: UNSPEC SOCKET LINGER on 3sec>", Socket::Option.linger(true, 3).inspect
  assert_equal "#<Addrinfo: 127.0.0.1:80 TCP (localhost)>",
               Addrinfo.getaddrinfo("localhost", 80, :INET, :STREAM)[0].inspect
  assert_equal "localhost", address.getnameinfo[0]
  assert_raises(SocketError, "unknown socket domain: NONE") { Socket.new(:NONE, :STREAM) }
  error = assert_raises(Socket::ResolutionError) { Addrinfo.getaddrinfo("x", 1, nil, nil, nil, Socket::AI_NUMERICHOST) }
  assert_equal Socket::EAI_NONAME, error.error_code
end
